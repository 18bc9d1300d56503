"""One check: the deployed policy and the frozen learner take turns, until the evidence is clear."""

import math
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel
from scipy.special import stdtrit

from trundle.launch.running.guard.account import Verdict

SURE_OF_BETTER = 0.975
SURE_OF_WORSE = 0.95  # Lower, since a needless rollback costs only time.
# Of the deployed policy's merit: the most that a saved learner may lose, and the least gain.
MARGIN, LEAST_GAIN = 0.1, 0.01
LEAST_PAIRS, LEAST_NOISY_PAIRS, MOST_PAIRS = 3, 6, 500
PLAIN_SHARE = 0.8
# A promising candidate may take this many times the allowance or, if trials are long, these pairs.
OVERTIME, OVERTIME_PAIRS = 6, 18
OUTLASTS = 2  # A candidate that has lasted this many times what it must has made its point.


class Gain(NamedTuple):
    """How far the candidate's mean lies above the deployed policy's (Welch, 1947)."""

    mean: float
    standard_error: float
    freedom: float

    def at_least(self, confidence: float) -> float:
        return self.mean - float(stdtrit(self.freedom, confidence)) * self.standard_error

    def at_most(self, confidence: float) -> float:
        return self.at_least(1 - confidence)

    def is_plain(self) -> bool:
        """Say whether so much of the gain is sure that more trials would change little."""
        return self.at_least(SURE_OF_BETTER) > PLAIN_SHARE * abs(self.mean)


def gain_of(candidate: list[float], deployed: list[float], least_spread: float = 0.0) -> Gain:
    """Compare two samples of one size. Each varies by at least `least_spread` times its mean."""
    pairs = len(candidate)
    a, b = (
        max(float(np.var(merits, ddof=1)), (least_spread * fmean(merits)) ** 2) / pairs
        for merits in (candidate, deployed)
    )
    share = a / (a + b) if a + b else 0.5
    freedom = (pairs - 1) / (share**2 + (1 - share) ** 2)
    return Gain(fmean(candidate) - fmean(deployed), math.sqrt(a + b), freedom)


class Check(BaseModel):
    """Only trials of the same check are compared, so a tiring battery or room harms both alike."""

    allowance: int  # Decisions, after which only a promising candidate is tried further.
    bar: float  # The gain that the best policy so far is sure to have.
    least_spread: float = 0.0
    deployed: list[float] = []  # The merit of each trial.
    candidate: list[float] = []
    steps: int = 0
    short_trials: bool = False  # Whether the deployed policy has failed before the time limit.

    def turn(self) -> Literal["deployed", "candidate"]:
        """Alternate as ABBA, so that neither always finds the room as the other left it."""
        return (
            "deployed" if (len(self.deployed) + len(self.candidate)) % 4 in (0, 3) else "candidate"
        )

    def add(self, merit: float, steps: int, failed: bool) -> None:
        self.steps += steps
        if self.turn() == "deployed":
            self.deployed.append(merit)
            self.short_trials |= failed
        else:
            self.candidate.append(merit)

    def drop_half_pair(self) -> None:
        pairs = self.pairs()
        del self.deployed[pairs:], self.candidate[pairs:]

    def pairs(self) -> int:
        return min(len(self.deployed), len(self.candidate))

    def long_enough(self) -> int:
        """Where merit is steps survived: how long a candidate's trial need last."""
        needed = OUTLASTS * (fmean(self.deployed) + self.bar)
        return math.ceil(max(needed, self.allowance / LEAST_NOISY_PAIRS))

    def gain(self) -> Gain | None:
        """Return what the whole pairs show, once there are enough of them."""
        pairs = self.pairs()
        if pairs < LEAST_PAIRS:
            return None
        return gain_of(self.candidate[:pairs], self.deployed[:pairs], self.least_spread)

    def gain_needed(self) -> float:
        return max(self.bar, LEAST_GAIN * abs(fmean(self.deployed)))

    def beats_the_best(self) -> bool:
        """It must seem the best so far, and be sure to lose less than the margin."""
        gain = self.gain()
        if not gain or not (gain.is_plain() or self.pairs() >= LEAST_NOISY_PAIRS):
            return False
        margin = MARGIN * abs(fmean(self.deployed))
        return gain.mean > self.gain_needed() and gain.at_least(SURE_OF_BETTER) > -margin

    def verdict(self) -> Verdict | None:
        """Return None while more trials are wanted."""
        if len(self.deployed) != len(self.candidate) or not (gain := self.gain()):
            return None
        if self.short_trials and self.pairs() < LEAST_NOISY_PAIRS:  # It may yet hold.
            return None
        if gain.at_most(SURE_OF_WORSE) < 0:
            return "worse"
        if gain.mean + gain.standard_error <= self.gain_needed():
            return "undecided"
        due = self.steps >= self.allowance and self.pairs() >= LEAST_NOISY_PAIRS
        overdue = self.steps >= OVERTIME * self.allowance and self.pairs() >= OVERTIME_PAIRS
        out_of_time = overdue or self.pairs() >= MOST_PAIRS
        if self.beats_the_best():
            return "better" if due or out_of_time or gain.is_plain() else None
        promising = gain.mean > max(self.gain_needed(), gain.standard_error / 2)
        return "undecided" if out_of_time or (due and not promising) else None
