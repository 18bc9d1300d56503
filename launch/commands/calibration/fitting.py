"""Least squares with honest margins. It knows nothing of any rig."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import OptimizeResult, approx_fprime, least_squares
from scipy.special import stdtrit

from trundle.robot.arrays import Floats, Ints

CONFIDENCE = 0.95
ROUNDS = 3  # Of fitting, each with the sizes of the errors that the one before left.
SCAN_POINTS = 15
AS_GOOD = 6  # A sum of squares within this of the least is not ruled out.
SLOPE_STEP = 0.005  # Of a spread. Friction and contact leave kinks, which a tiny step would follow.
WILD_SIGMAS = 3  # An error beyond this counts for less and less.
SIGMAS_PER_MEDIAN = 1.4826  # For the sizes of normal errors.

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


class Series(NamedTuple):
    """One quantity, as the robot sensed it and as the simulator has it."""

    label: str
    robot: Floats
    simulator: Floats
    stretches: Ints  # Numbers the stretches of the log. Errors within one may be alike.
    precision: float  # No error is taken to be smaller than this.
    # Motion is predicted point by point, and may have wild points. Chance is only right on average.
    is_motion: bool = True
    noise: float = 0.0  # The standard deviation that the simulator's own noise would add.
    baseline: Floats | float = 0.0  # What could be said with no simulator at all.
    wild_share: float = 0.02  # Of the points: the worst are left out when a fit is judged.

    @property
    def errors(self) -> Floats:
        return self.simulator - self.robot

    def weighting(self) -> "Weighting":
        """Return how to weigh errors like the present ones."""
        errors, earlier = self.errors, self._earlier_errors()
        if not errors.any():
            return Weighting(self.precision, 0.0)
        if not self.is_motion:
            return Weighting(max(self.precision, float(np.sqrt(np.mean(errors**2)))), 0.0)
        memory = float(np.clip(errors @ earlier / (earlier @ earlier + 1e-30), 0, 1))
        scale = SIGMAS_PER_MEDIAN * float(np.median(abs(errors - memory * earlier)))
        return Weighting(max(self.precision, scale), memory)

    def residuals(self, weighting: "Weighting") -> Floats:
        """Return what is new in each error (Cochrane and Orcutt, 1949), in standard deviations."""
        sigmas = (self.errors - weighting.memory * self._earlier_errors()) / weighting.scale
        return WILD_SIGMAS * np.arcsinh(sigmas / WILD_SIGMAS) if self.is_motion else sigmas

    def _earlier_errors(self) -> Floats:
        return np.where(self.stretches == np.roll(self.stretches, 1), np.roll(self.errors, 1), 0)


class Weighting(NamedTuple):
    scale: float  # The size of what is new in a usual error.
    memory: float  # The share of an error that is still there at the next point.


class Fitted(NamedTuple):
    value: float
    margin: float  # Half of the interval that holds the truth with `CONFIDENCE`.


Compare = Callable[[Values], Sequence[Series]]


def fit(unknowns: Sequence[Unknown], compare: Compare, restarts: int = 0) -> dict[str, Fitted]:
    """Return the values at which `compare` finds the simulator most like the robot.

    A weak pull towards each guess settles what the data leave open, and gives it a wide margin.
    Each of the `restarts` looks for a deeper minimum, from somewhere near the best so far.
    """
    keys, *columns = zip(*unknowns, strict=True)
    guesses, lows, highs, spreads, least_margins, least_shares, _, rugged = map(np.array, columns)
    point = np.clip(guesses, lows, highs)

    def compared(point: Floats) -> Sequence[Series]:
        return compare(dict(zip(keys, point.tolist(), strict=True)))

    def residuals(point: Floats, weightings: list[Weighting]) -> Floats:
        misfits = map(Series.residuals, compared(point), weightings)
        return np.concatenate([*misfits, (point - guesses) / spreads])

    def slopes(point: Floats, weightings: list[Weighting]) -> Floats:
        jacobian: Floats = approx_fprime(point, residuals, SLOPE_STEP * spreads, weightings)
        return jacobian

    def scanned(point: Floats, index: int, weightings: list[Weighting]) -> tuple[Floats, Floats]:
        """Return this point and others across one unknown's bounds, with their sums of squares."""
        tried = np.tile(point, (SCAN_POINTS + 1, 1))
        tried[1:, index] = np.linspace(lows[index], highs[index], SCAN_POINTS + 2)[1:-1]
        return tried, np.array([np.sum(residuals(each, weightings) ** 2) for each in tried])

    def solved(start: Floats, weightings: list[Weighting]) -> OptimizeResult:
        return least_squares(
            residuals, start, slopes, (lows, highs), x_scale=spreads, ftol=1e-4, args=(weightings,)
        )

    for _ in range(ROUNDS):
        weightings = [series.weighting() for series in compared(point)]
        for index in np.flatnonzero(rugged).tolist():
            tried, costs = scanned(point, index, weightings)
            point = tried[costs.argmin()]
        solution = solved(point, weightings)
        point = solution.x
    for leap in np.random.default_rng(0).uniform(-0.5, 0.5, (restarts, len(point))):
        rival = solved(np.clip(point + leap * spreads, lows, highs), weightings)
        solution = min(solution, rival, key=lambda each: each.cost)
        point = solution.x
    stretches = np.concatenate([series.stretches for series in compared(point)])
    margins = _margins(solution.jac, solution.fun, stretches)
    for index in np.flatnonzero(rugged).tolist():  # A margin must reach across any plain.
        tried, costs = scanned(point, index, weightings)
        rivals = tried[costs < costs[0] + AS_GOOD, index]
        margins[index] = max(margins[index], *abs(rivals - point[index]))
    margins = np.hypot(margins, np.maximum(least_margins, least_shares * abs(point)))
    return dict(zip(keys, map(Fitted, point.tolist(), margins.tolist()), strict=True))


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
