"""A launch as an outside agent sees it, in one environment or in a batch."""

from typing import Any

import numpy as np

from trundle.launch.config.config import Config
from trundle.launch.gym.actions import actions_for
from trundle.launch.gym.episode import Episode
from trundle.launch.gym.observations import observations_for
from trundle.launch.wiring.agent import build_agent
from trundle.robot.interface import World


class Adapter:
    def __init__(self, config: Config, observation: str | None) -> None:
        agent = build_agent(config, np.random.default_rng(0))
        spaces = config.rig.spaces(config.task.settings)
        self.actions = actions_for(spaces, config.rig)
        self.observations = observations_for(spaces, agent.problem.states, observation)
        self.game = spaces.game
        self._task = agent.task
        self._most_steps = config.train.trial_steps

    def episode(self, world: World[Any]) -> Episode:
        steps = np.zeros(1, np.int64)
        return Episode(world, self._task, self.observations.display, steps, self._most_steps)
