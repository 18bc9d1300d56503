"""Runs a frozen controller in the fast model as plain Python, so that a report compiles nothing."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from trundle.controllers.contract import Agent
from trundle.launch.config.config import Config
from trundle.launch.loop.loop import Loop
from trundle.launch.loop.tally import UNLIMITED, Goal, Tally, tally
from trundle.launch.storage.policy import Policy
from trundle.launch.wiring.agent import build_agent
from trundle.launch.wiring.streams import streams
from trundle.robot.interface import World

PATIENCE = 10  # For code that waits: the most wall time, as a multiple of the CPU time allowed.


class Enough(Exception):
    """Ends a rollout, even within a trial."""


class Stage(NamedTuple):
    """A world and an agent, as scoring with the same seed would build them."""

    config: Config
    world: World[Any]
    agent: Agent

    def play(self, trials: int, cpu_s: float = math.inf, steps: int = UNLIMITED) -> Tally:
        """Play until the trials, the time or the steps run out. Only whole trials are tallied."""
        counts = tally(len(self.config.rig.measures), rows=2 * trials)
        task, controller, _ = self.agent
        watcher = _Timekeeper(stopwatch(cpu_s))
        examiner = self.config.rig.examiner(self.agent, counts.open_row)
        trial_steps = self.config.train.trial_steps
        loop = Loop(self.world, task, controller, watcher, counts, False, trial_steps, examiner)
        with suppress(Enough):
            loop.run(Goal(steps, trials))
        return counts


def stage(config: Config, seed: int, policy: Policy | None = None) -> Stage:
    rngs = streams(seed, learning=False)
    agent = build_agent(config, rngs.controller)
    if policy:
        policy.teach(agent.controller)
    world = config.rig.model(rngs.world)
    world.reset()
    return Stage(config, world, agent)


def stopwatch(cpu_s: float) -> Callable[[], bool]:
    """Return a test of whether the time is up. CPU time gives a busy machine the same report."""
    cpu_end_s, wall_end_s = time.thread_time() + cpu_s, time.monotonic() + PATIENCE * cpu_s
    return lambda: time.thread_time() > cpu_end_s or time.monotonic() > wall_end_s


class _Timekeeper(NamedTuple):
    time_is_up: Callable[[], bool]

    def began(self, observation: Any) -> None:
        pass

    def stepped(self, requested: Any, transition: Any) -> None:
        if self.time_is_up():
            raise Enough
