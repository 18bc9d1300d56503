"""Notices that the network has diverged, and puts back weights from before it did."""

from typing import NamedTuple

import numpy as np

from trundle.controllers.games.backgammon.network import Network, Singles
from trundle.robot.arrays import Ints
from trundle.robot.errors import InputError
from trundle.robot.kernel import kernel, part

# Sigmoids never overflow: they saturate, and learning dies. So look for size, not only for NaN.
LARGEST_WEIGHT = np.float32(100)
KEPT_GAMES = 1000


@part
class Rollback(NamedTuple):
    """Keeps a copy of the weights that is at most `KEPT_GAMES` old."""

    good_hidden_weights: Singles
    good_output_weights: Singles
    age_games: Ints

    def prepare(self, network: Network) -> None:
        """Call this before the weights change."""
        if self.age_games[0] == 0:
            _copy(network.hidden_weights, self.good_hidden_weights)
            _copy(network.output_weights, self.good_output_weights)
        self.age_games[0] = (self.age_games[0] + 1) % KEPT_GAMES

    def check(self, network: Network) -> None:
        if _runaways(network.hidden_weights) + _runaways(network.output_weights):
            _copy(self.good_hidden_weights, network.hidden_weights)
            _copy(self.good_output_weights, network.output_weights)
            raise InputError(
                "the network diverged, so training has stopped, and the policy holds its last "
                "good weights. Lower controller.alpha, and go on with --from or --resume."
            )


@kernel
def _runaways(weights: Singles) -> int:
    count = 0
    for row in range(weights.shape[0]):
        for unit in range(weights.shape[1]):
            count += not abs(weights[row, unit]) <= LARGEST_WEIGHT
    return count


@kernel
def _copy(source: Singles, target: Singles) -> None:
    for row in range(source.shape[0]):
        for unit in range(source.shape[1]):
            target[row, unit] = source[row, unit]


def rollback(network: Network) -> Rollback:
    weights = network.hidden_weights, network.output_weights
    return Rollback(np.zeros_like(weights[0]), np.zeros_like(weights[1]), np.zeros(1, np.int64))
