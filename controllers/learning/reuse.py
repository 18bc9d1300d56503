"""Wrappers that get more out of each step, for when steps on the robot are what is scarce."""

from typing import NamedTuple, Protocol

import numpy as np

from trundle.controllers.learning.exploration import one_of
from trundle.controllers.learning.learner import Learner, Step
from trundle.robot.arrays import Ints, Log
from trundle.robot.kernel import part


@part
class Replay(NamedTuple):
    """After each step, learns again from some recent ones (Lin, 1992)."""

    learner: Learner
    remembered: Log  # A ring of steps. A policy leaves it behind, with the world that it came from.
    steps_seen: Ints
    replays: int
    rng: np.random.Generator

    def choose(self, state: int, explore: bool) -> int:
        return self.learner.choose(state, explore)

    def update(self, step: Step) -> None:
        row = self.remembered[self.steps_seen[0] % len(self.remembered)]
        row[0], row[1], row[2], row[3], row[4] = step
        self.steps_seen[0] += 1
        held = min(self.steps_seen[0], len(self.remembered))
        self.learner.update(step)
        for _ in range(self.replays):
            row = self.remembered[one_of(held, self.rng)]
            self.learner.update(Step(int(row[0]), int(row[1]), row[2], int(row[3]), bool(row[4])))


class Reflection(Protocol):
    def of(self, step: Step) -> Step: ...


@part
class Mirror(NamedTuple):
    """Learns from each step's reflection as well, since left and right are alike."""

    learner: Learner
    reflection: Reflection

    def choose(self, state: int, explore: bool) -> int:
        return self.learner.choose(state, explore)

    def update(self, step: Step) -> None:
        self.learner.update(step)
        self.learner.update(self.reflection.of(step))


def replay(learner: Learner, replays: int, memory: int, rng: np.random.Generator) -> Replay:
    ring = np.zeros((memory, len(Step._fields)))
    return Replay(learner, ring, np.zeros(1, np.int64), replays, rng)
