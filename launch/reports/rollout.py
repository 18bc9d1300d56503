"""Runs a frozen controller in the fast model as plain Python, so that a report compiles nothing."""

import math
import time
from contextlib import suppress
from typing import Any, NamedTuple

from trundle.controllers.contract import Agent
from trundle.launch.config.config import Config
from trundle.launch.loop.loop import Loop
from trundle.launch.loop.tally import Goal, Tally, tally
from trundle.launch.storage.policy import Policy
from trundle.launch.wiring.agent import build_agent
from trundle.launch.wiring.streams import streams
from trundle.robot.interface import World

PATIENCE = 10  # For code that waits: the most wall time, as a multiple of the CPU time allowed.


class Enough(Exception):
    """Ends a rollout, even within a trial."""


class Rollout(NamedTuple):
    """A world and an agent, as scoring with the same seed would build them."""

    config: Config
    world: World[Any]
    agent: Agent

    def play(self, trials: int, cpu_s: float = math.inf) -> Tally:
        """Play until the trials or the time run out. Only whole trials are tallied."""
        counts = tally(len(self.config.rig.measures), rows=2 * trials)
        loop = Loop(
            world=self.world,
            task=self.agent.task,
            controller=self.agent.controller,
            watcher=_Timekeeper(cpu_s),
            tally=counts,
            learning=False,
            trial_steps=self.config.train.trial_steps,
            examiner=self.config.rig.examiner(self.agent, counts.open_row),
        )
        with suppress(Enough):
            loop.run(Goal(trials=trials))
        return counts


def rollout(config: Config, seed: int, policy: Policy | None = None) -> Rollout:
    rngs = streams(seed, learning=False)
    agent = build_agent(config, rngs.controller)
    if policy:
        policy.teach(agent.controller)
    world = config.rig.model(rngs.world)
    world.reset()
    return Rollout(config, world, agent)


class _Timekeeper:
    """Ends a rollout when its time is up. CPU time gives a busy machine the same report."""

    def __init__(self, cpu_s: float) -> None:
        self._cpu_end_s = time.thread_time() + cpu_s
        self._wall_end_s = time.monotonic() + PATIENCE * cpu_s

    def began(self, observation: Any) -> None:
        pass

    def stepped(self, requested: Any, transition: Any) -> None:
        if time.thread_time() > self._cpu_end_s or time.monotonic() > self._wall_end_s:
            raise Enough
