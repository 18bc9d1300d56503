"""How much better one policy's trials are than another's, and how sure that is."""

import math
from statistics import fmean
from typing import NamedTuple

from scipy.special import stdtrit


class Gain(NamedTuple):
    """How far the learner's mean merit lies above the deployed policy's (Welch, 1947)."""

    mean: float
    standard_error: float
    freedom: float
    deployed_mean: float
    trials: int  # On the side that has fewer.

    def at_least(self, confidence: float) -> float:
        return self.mean - float(stdtrit(self.freedom, confidence)) * self.standard_error

    def at_most(self, confidence: float) -> float:
        return self.at_least(1 - confidence)


def gain_of(learner: list[float], deployed: list[float], least_spread: float = 0.0) -> Gain:
    """Compare two samples of merits. Each varies by at least `least_spread` times its mean."""
    m, n = len(learner), len(deployed)
    a, b = _variance(learner, least_spread) / m, _variance(deployed, least_spread) / n
    share = a / (a + b) if a + b else 0.5
    freedom = 1 / (share**2 / (m - 1) + (1 - share) ** 2 / (n - 1))
    baseline = fmean(deployed)
    return Gain(fmean(learner) - baseline, math.sqrt(a + b), freedom, baseline, min(m, n))


def _variance(merits: list[float], least_spread: float) -> float:
    mean = fmean(merits)
    variance = math.fsum((merit - mean) ** 2 for merit in merits) / (len(merits) - 1)
    return max(variance, (least_spread * mean) ** 2)
