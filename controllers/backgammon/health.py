"""Tells a sound network from a diverged one, by what it makes of an even position."""

import numpy as np

from trundle.controllers.backgammon.network import Network
from trundle.controllers.backgammon.task import PLACES
from trundle.robot.arrays import constant
from trundle.robot.kernel import kernel

EVEN = constant(2 * [np.bincount(5 * [6, 8, 13], minlength=PLACES)], np.int8)
MOST_BIAS = 0.25  # Of its chance of a win there, from a half.
LEAST_SLOPE = 1e-6  # A sound network's is about 0.01.


@kernel
def health(network: Network) -> tuple[bool, bool]:
    """Return whether it is sound, and whether it has diverged. It may be neither.

    Sigmoid units do not overflow when they diverge. They saturate, and learning dies.
    """
    win = network.chances(EVEN, 0)[0].win
    can_learn = win * (1 - win) * network.hidden_slope() > LEAST_SLOPE  # Not true of NaN.
    return abs(win - 0.5) < MOST_BIAS, not can_learn
