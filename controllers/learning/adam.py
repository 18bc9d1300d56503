"""Gradient ascent with a step size for each weight."""

from typing import NamedTuple

import numpy as np

from trundle.controllers.learning.network import LearnedSingles, Singles
from trundle.robot.arrays import LearnedInts
from trundle.robot.kernel import part

MEAN_DECAY, SQUARE_DECAY, EPSILON = 0.9, 0.999, 1e-8


@part
class Adam(NamedTuple):
    """Adam (Kingma and Ba, 2015). A policy keeps its averages, so learning goes on smoothly."""

    mean_gradient: LearnedSingles
    mean_square: LearnedSingles
    ascents: LearnedInts

    def ascend(self, weights: Singles, gradient: Singles, rate: float) -> None:
        self.ascents[0] += 1
        mean_scale = 1 / (1 - MEAN_DECAY ** float(self.ascents[0]))
        square_scale = 1 / (1 - SQUARE_DECAY ** float(self.ascents[0]))
        means, squares = self.mean_gradient, self.mean_square
        for row in range(weights.shape[0]):
            for column in range(weights.shape[1]):
                slope = gradient[row, column]
                mean = MEAN_DECAY * means[row, column] + (1 - MEAN_DECAY) * slope
                square = SQUARE_DECAY * squares[row, column] + (1 - SQUARE_DECAY) * slope * slope
                means[row, column], squares[row, column] = mean, square
                spread = np.sqrt(square_scale * square) + EPSILON
                weights[row, column] += rate * mean_scale * mean / spread


def adam(weights: Singles) -> Adam:
    return Adam(np.zeros_like(weights), np.zeros_like(weights), np.zeros(1, np.int64))
