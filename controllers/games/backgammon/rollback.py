"""Notices that the network has diverged, and puts back the weights from before it did."""

from typing import Annotated, NamedTuple

import numpy as np

from trundle.controllers.games.backgammon.inputs import ScratchSingles
from trundle.controllers.games.backgammon.network import Network, Singles
from trundle.controllers.games.backgammon.task import PLACES, Board
from trundle.robot.arrays import Role
from trundle.robot.errors import InputError
from trundle.robot.kernel import kernel, part

LEAST_SLOPE = 1e-6  # A sound network's is about 0.01.


@part
class Rollback(NamedTuple):
    """Sigmoid units do not overflow when they diverge. They saturate, and learning dies."""

    even: Annotated[Board, Role.SCRATCH]  # A position whose result nobody could be sure of.
    hidden_weights: ScratchSingles
    output_weights: ScratchSingles

    def keep(self, network: Network) -> None:
        _copy(network.hidden_weights, self.hidden_weights)
        _copy(network.output_weights, self.output_weights)

    def check(self, network: Network) -> None:
        """Unless the network can still learn, go back to the weights that were kept, and stop."""
        win = network.chances(self.even, 0)[0].win
        if not win * (1 - win) * network.hidden_slope() > LEAST_SLOPE:  # Also true of NaN.
            _copy(self.hidden_weights, network.hidden_weights)
            _copy(self.output_weights, network.output_weights)
            raise InputError(
                "the network diverged, so training has stopped, and the policy holds its last "
                "good weights. Lower controller.alpha, and go on with --from or --resume."
            )


@kernel
def _copy(source: Singles, target: Singles) -> None:
    for row in range(source.shape[0]):
        for unit in range(source.shape[1]):
            target[row, unit] = source[row, unit]


def rollback(network: Network) -> Rollback:
    even = np.array(2 * [np.bincount(5 * [6, 8, 13], minlength=PLACES)], np.int8)
    return Rollback(even, network.hidden_weights.copy(), network.output_weights.copy())
