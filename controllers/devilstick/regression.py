"""Locally weighted regression (Atkeson, Moore and Schaal, 1997), in plain Python."""

from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Floats

RIDGE = 0.01  # Flattens the slopes that the samples leave open.
NEIGHBOURS = 4  # The kernel widens until it holds this many.


class LocalModel(NamedTuple):
    """Near the query, output = prediction + slopes @ (input - query)."""

    query: Floats
    prediction: Floats
    slopes: Floats
    doubt: float  # The prediction's variance, as a multiple of the nearest sample's.


class Memory(NamedTuple):
    inputs: Floats
    outputs: Floats
    trust: Floats  # A weight for each sample, wherever the query is.
    bandwidth: float

    def model_at(self, query: Floats) -> LocalModel:
        """Fit a plane to the samples, each weighted by a Gaussian of its distance."""
        offsets = self.inputs - query
        squares = (offsets**2).sum(axis=1)
        held = np.partition(squares, NEIGHBOURS - 1)[NEIGHBOURS - 1]
        x = np.c_[offsets, np.ones(len(offsets))]
        nearness = np.exp(-squares / max(self.bandwidth**2, held))
        weighted = x.T * (nearness * self.trust / self.trust[squares.argmin()])
        covariance = np.linalg.inv(weighted @ x + np.diag([RIDGE] * len(query) + [0]))
        plane = covariance @ (weighted @ self.outputs)
        return LocalModel(query, plane[-1], plane[:-1].T, covariance[-1, -1])
