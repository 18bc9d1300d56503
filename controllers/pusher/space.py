"""The box-pusher's states as points: each of its bits is an axis."""

from functools import cache
from typing import NamedTuple

import numpy as np

from trundle.controllers.pusher.states import FAR, NEAR, digits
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
            self.point[axis] = pattern >> axis & 1
        return copy, self.point


def bits(behaviours: int) -> Bits:
    return Bits(_patterns(), np.zeros(len(IMPORTANCE)), constant(IMPORTANCE), behaviours)


@cache
def _patterns() -> Indices:
    gates, contact = digits()
    sonars = [gates[:, sonar] == gate for pair in PAIRS for gate in (NEAR, FAR) for sonar in pair]
    sensed = np.column_stack([contact & 1, contact >> 1, *sonars])
    axes = sensed.shape[1]
    turned = [(turn > 0) + 2 * (turn < 0) << axes for turn in (0, *TURNS_RAD)]
    return constant(np.add.outer(turned, sensed @ (1 << np.arange(axes))).ravel(), np.int32)
