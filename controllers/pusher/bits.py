"""Lets any store learn the box-pusher, whose states are points with one axis for each bit."""

from functools import cache
from typing import NamedTuple

import numpy as np

from trundle.controllers.contract import Problem, Recipe
from trundle.controllers.learning.credit import PerBehaviour
from trundle.controllers.learning.stores.settings import StoreSettings
from trundle.controllers.pusher.states import FAR, NEAR, digits
from trundle.controllers.pusher.thrift import ThriftSettings
from trundle.robot.arrays import Floats, Indices, Scratch, constant
from trundle.robot.kernel import part
from trundle.robot.pusher.reading import TURNS_RAD

PAIRS = (3, 4), (2, 5), (1, 6), (0, 7)  # Of sonars, from the middle outwards.
IMPORTANCE = (5, 5, *(2, 2, 1, 1) * len(PAIRS), 1, 1)  # As in the weighted Hamming distance.


@part
class Bits(NamedTuple):
    """BUMP and STUCK; each pair of sonars' NEAR and FAR; whether it just turned left or right."""

    patterns: Indices  # For each state with each last move, one bit per axis.
    point: Scratch
    importance: Floats
    copies: int
    rest: float = 0.0

    def locate(self, state: int) -> tuple[int, Floats]:
        copy, within = divmod(state, len(self.patterns))
        pattern = self.patterns[within]
        for axis in range(len(self.point)):
            self.point[axis] = (pattern >> axis) & 1
        return copy, self.point


def bits(behaviours: int) -> Bits:
    return Bits(_patterns(), np.zeros(len(IMPORTANCE)), constant(IMPORTANCE), behaviours)


@cache
def _patterns() -> Indices:
    gates, contact = digits()
    sonars = [gates[:, sonar] == gate for pair in PAIRS for gate in (NEAR, FAR) for sonar in pair]
    sensed = np.column_stack([contact & 1, contact >> 1, *sonars])
    axes = sensed.shape[1]
    left, right = 1 << axes, 2 << axes
    turns = np.array([0, *TURNS_RAD])  # A trial starts with no move.
    turned = np.select([turns > 0, turns < 0], [left, right])
    return constant(np.add.outer(turned, sensed @ (1 << np.arange(axes))).ravel(), np.int32)


class BitsSettings(ThriftSettings, StoreSettings):
    """The pusher's aids, with any store."""


def on_bits(store: type[StoreSettings]) -> Recipe:
    """Return the controller that is Q-learning with this store."""
    return Recipe(store, _build).with_settings(BitsSettings)


def _build(problem: Problem, rng: np.random.Generator, settings: BitsSettings) -> PerBehaviour:
    space = bits(len(problem.behaviours))
    learner = settings.learner_in(space, problem.actions, rng, settings.pruned)
    return settings.controller(learner, problem, rng)
