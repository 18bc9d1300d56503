"""Least squares with honest margins. It knows nothing of any rig."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import OptimizeResult, approx_fprime, least_squares
from scipy.special import stdtrit

from trundle.launch.commands.calibration.series import Series, Weighting
from trundle.robot.arrays import Floats, Ints

CONFIDENCE = 0.95
ROUNDS = 3  # Of fitting, each with the sizes of the errors that the one before left.
SCAN_POINTS = 15
AS_GOOD = 6  # A sum of squares within this of the least is not ruled out.
SLOPE_STEP = 0.005  # Of a spread. Friction and contact leave kinks, which a tiny step would follow.

Values = Mapping[str, float]


class Unknown(NamedTuple):
    """A number to fit. Unless its key is a setting's, it only helps to fit the others."""

    key: str
    guess: float
    low: float
    high: float
    spread: float  # How far from the guess one robot or another is. Data must beat it to count.
    # No simulator is exact. However much data there is, a margin is at least both of these.
    least_margin: float = 0.0
    least_margin_share: float = 0.04
    close_enough: float = 0.0  # A margin that determines it, however small the value.
    rugged: bool = False  # Its errors have hills or plains, which no gradient can see past.

    @property
    def is_a_setting(self) -> bool:
        return "." in self.key


class Fitted(NamedTuple):
    value: float
    margin: float  # Half of the interval that holds the truth with `CONFIDENCE`.


Compare = Callable[[Values], Sequence[Series]]


def fit(unknowns: Sequence[Unknown], compare: Compare, restarts: int = 0) -> dict[str, Fitted]:
    """Return the values at which `compare` finds the simulator most like the robot.

    A weak pull towards each guess settles what the data leave open, and gives it a wide margin.
    Each of the `restarts` looks for a deeper minimum, from somewhere near the best so far.
    """
    misfit = _Misfit(unknowns, compare)
    rugged = [index for index, unknown in enumerate(unknowns) if unknown.rugged]
    point = misfit.bounded(misfit.guesses)
    for _ in range(ROUNDS):
        misfit.weigh_as_at(point)
        for index in rugged:
            tried, costs = misfit.scan(point, index)
            point = tried[costs.argmin()]
        solution = misfit.descend(point)
        point = solution.x
    for leap in np.random.default_rng(0).uniform(-0.5, 0.5, (restarts, len(point))):
        rival = misfit.descend(misfit.bounded(solution.x + leap * misfit.spreads))
        solution = min(solution, rival, key=lambda each: each.cost)

    point = solution.x
    stretches = np.concatenate([series.stretches for series in misfit.series(point)])
    margins = _margins(solution.jac, solution.fun, stretches)
    for index in rugged:  # A margin must reach across any plain.
        tried, costs = misfit.scan(point, index)
        rivals = tried[costs < costs[0] + AS_GOOD, index]
        margins[index] = max(margins[index], *abs(rivals - point[index]))
    fitted = {}
    for unknown, value, margin in zip(unknowns, point.tolist(), margins.tolist(), strict=True):
        least = max(unknown.least_margin, unknown.least_margin_share * abs(value))
        fitted[unknown.key] = Fitted(value, math.hypot(margin, least))
    return fitted


class _Misfit:
    """The weighted errors at each point, which holds a value for each unknown."""

    def __init__(self, unknowns: Sequence[Unknown], compare: Compare) -> None:
        self.guesses = np.array([unknown.guess for unknown in unknowns])
        self.spreads = np.array([unknown.spread for unknown in unknowns])
        self._lows = np.array([unknown.low for unknown in unknowns])
        self._highs = np.array([unknown.high for unknown in unknowns])
        self._keys = [unknown.key for unknown in unknowns]
        self._compare = compare
        self._weightings: list[Weighting] = []

    def series(self, point: Floats) -> Sequence[Series]:
        return self._compare(dict(zip(self._keys, point.tolist(), strict=True)))

    def bounded(self, point: Floats) -> Floats:
        return point.clip(self._lows, self._highs)

    def weigh_as_at(self, point: Floats) -> None:
        self._weightings = [series.weighting() for series in self.series(point)]

    def scan(self, point: Floats, index: int) -> tuple[Floats, Floats]:
        """Return this point and others across one unknown's bounds, with their sums of squares."""
        tried = np.tile(point, (SCAN_POINTS + 1, 1))
        tried[1:, index] = np.linspace(self._lows[index], self._highs[index], SCAN_POINTS + 2)[1:-1]
        return tried, np.array([np.sum(self._residuals(each) ** 2) for each in tried])

    def descend(self, start: Floats) -> OptimizeResult:
        return least_squares(
            self._residuals,
            start,
            jac=lambda point: approx_fprime(point, self._residuals, SLOPE_STEP * self.spreads),
            bounds=(self._lows, self._highs),
            x_scale=self.spreads,
            ftol=1e-4,
        )

    def _residuals(self, point: Floats) -> Floats:
        misfits = map(Series.residuals, self.series(point), self._weightings)
        return np.concatenate([*misfits, (point - self.guesses) / self.spreads])


def _margins(jacobian: Floats, residuals: Floats, stretches: Ints) -> Floats:
    """Return the wider of the usual margin and one that lets a stretch's errors be alike.

    The second is the cluster-robust sandwich (Liang and Zeger, 1986).
    """
    numbers, stretch_of = np.unique(stretches, return_inverse=True)
    data, pulls = slice(len(stretches)), jacobian[len(stretches) :]
    scores = np.zeros((len(numbers), jacobian.shape[1]))
    np.add.at(scores, stretch_of, jacobian[data] * residuals[data, None])
    usual = np.linalg.inv(jacobian.T @ jacobian)
    sandwich = usual @ (scores.T @ scores + pulls.T @ pulls) @ usual
    student = stdtrit(max(len(numbers) - 1, 1), (1 + CONFIDENCE) / 2)
    margins: Floats = student * np.sqrt(np.maximum(usual.diagonal(), sandwich.diagonal()))
    return margins
