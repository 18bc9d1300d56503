"""One quantity as the robot sensed it, beside the simulator's, and how their errors count."""

from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Floats, Ints

WILD_SIGMAS = 3  # An error beyond this counts for less and less.
SIGMAS_PER_MEDIAN = 1.4826  # For the sizes of normal errors.


class Weighting(NamedTuple):
    scale: float  # The size of what is new in a usual error.
    memory: float  # The share of an error that is still there at the next point.


class Series(NamedTuple):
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

    def weighting(self) -> Weighting:
        """Return how to weigh errors like the present ones."""
        errors, earlier = self.errors, self._earlier_errors()
        if not errors.any():
            return Weighting(self.precision, 0.0)
        if not self.is_motion:
            return Weighting(max(self.precision, float(np.sqrt(np.mean(errors**2)))), 0.0)
        memory = float(np.clip(errors @ earlier / (earlier @ earlier + 1e-30), 0, 1))
        scale = SIGMAS_PER_MEDIAN * float(np.median(abs(errors - memory * earlier)))
        return Weighting(max(self.precision, scale), memory)

    def residuals(self, weighting: Weighting) -> Floats:
        """Return what is new in each error (Cochrane and Orcutt, 1949), in standard deviations."""
        sigmas = (self.errors - weighting.memory * self._earlier_errors()) / weighting.scale
        return WILD_SIGMAS * np.arcsinh(sigmas / WILD_SIGMAS) if self.is_motion else sigmas

    def explained(self) -> float:
        """Return the share of the motion that the simulator explains, its noise allowed for."""
        squares = np.sort(self.errors**2)
        kept = squares[: len(squares) - int(self.wild_share * len(squares))]
        motion = float(np.mean((self.robot - self.baseline) ** 2))
        unexplained = max(0.0, float(kept.mean()) - self.noise**2) / max(motion, self.precision**2)
        return max(0.0, 1 - unexplained)

    def _earlier_errors(self) -> Floats:
        return np.where(self.stretches == np.roll(self.stretches, 1), np.roll(self.errors, 1), 0)


def samples_of(
    label: str, samples: Floats, mean: float, stretches: Ints, precision: float
) -> Series:
    """Return the series of samples that the simulator would give on average as `mean`."""
    simulator = np.full_like(samples, mean)
    return Series(label, samples, simulator, stretches, precision, is_motion=False)
