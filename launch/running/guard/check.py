"""One check: the deployed policy and the frozen learner take turns, until the evidence is clear."""

import math
from statistics import fmean
from typing import Literal

from pydantic import BaseModel

from trundle.launch.running.guard.account import Verdict
from trundle.launch.running.guard.gain import Gain, gain_of

# At each look, so that all the looks of a short run leave 0.95. A candidate's own few trials are
# further from a normal distribution than many are, so alone they must be surer.
SURE_OF_BETTER, SURE_ALONE = 0.98, 0.985
SURE_OF_WORSE = 0.95  # Lower, since a needless rollback costs only time.
# Of the deployed policy's merit: the most that a saved learner may lose, and the least gain.
MARGIN, LEAST_GAIN = 0.1, 0.01
LEAST_PAIRS, LEAST_NOISY_PAIRS, MOST_PAIRS = 3, 6, 500
PLAIN_SHARE = 0.8
# A promising candidate may take this many times the allowance or, if trials are long, these pairs.
OVERTIME, OVERTIME_PAIRS = 6, 18
OUTLASTS = 2  # A candidate that has lasted this many times what it must has made its point.
REMEMBERED_TRIALS = 30


class Earlier(BaseModel):
    """The merits of each side's latest trials before a check."""

    deployed: list[float] = []
    learner: list[float] = []  # Frozen or learning, since its last rollback.

    def followed_by(self, deployed: list[float], learner: list[float]) -> "Earlier":
        return Earlier(
            deployed=(self.deployed + deployed)[-REMEMBERED_TRIALS:],
            learner=(self.learner + learner)[-REMEMBERED_TRIALS:],
        )


class Check(BaseModel):
    """The candidate must win this check's own trials, in which a tiring battery harms both alike.

    Earlier trials then help to show that its win was no luck.
    """

    allowance: int  # Decisions, after which only a promising candidate is tried further.
    bar: float  # The gain that the best policy so far is sure to have.
    least_spread: float = 0.0
    earlier: Earlier = Earlier()
    deployed: list[float] = []  # The merit of each trial.
    candidate: list[float] = []
    steps: int = 0
    short_trials: bool = False  # Whether the deployed policy has failed before the time limit.

    def turn(self) -> Literal["deployed", "candidate"]:
        """Alternate as ABBA, so that neither always finds the room as the other left it."""
        trials = len(self.deployed) + len(self.candidate)
        return "deployed" if trials % 4 in (0, 3) else "candidate"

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
        to_beat = max(fmean(self.deployed), fmean(self.earlier.deployed + self.deployed))
        needed = OUTLASTS * (to_beat + self.bar)
        return math.ceil(max(needed, self.allowance / LEAST_NOISY_PAIRS))

    def gain(self) -> Gain | None:
        """Return what this check's whole pairs show, once there are enough of them."""
        pairs = self.pairs()
        if pairs < LEAST_PAIRS:
            return None
        return gain_of(self.candidate[:pairs], self.deployed[:pairs], self.least_spread)

    def proof(self) -> Gain | None:
        """Return the evidence that the candidate is the best so far, if there is such."""
        gain = self.gain()
        if not gain or gain.mean <= self._gain_needed(gain):
            return None
        pairs = self.pairs()
        candidate, deployed = self.candidate[:pairs], self.earlier.deployed + self.deployed[:pairs]
        alone = gain_of(candidate, deployed, self.least_spread)
        if _is_safe(alone, SURE_ALONE):
            return alone
        if not self.earlier.learner:
            return None
        pooled = gain_of(self.earlier.learner + candidate, deployed, self.least_spread)
        # They may narrow the error but never raise the mean, for a hasty learner does better while
        # it learns than any frozen copy of it does.
        supported = pooled._replace(mean=min(pooled.mean, alone.mean))
        return supported if _is_safe(supported, SURE_OF_BETTER) else None

    def verdict(self) -> Verdict | None:
        """Return None while more trials are wanted."""
        pairs, gain = self.pairs(), self.gain()
        if not gain or len(self.deployed) != len(self.candidate):
            return None
        if pairs > LEAST_PAIRS and pairs % 2:  # Each look is a chance to err, so wait for all ABBA.
            return None
        if gain.at_most(SURE_OF_WORSE) < 0:
            return "worse"
        if self.short_trials and pairs < LEAST_NOISY_PAIRS:  # It may yet hold.
            return None
        needed = self._gain_needed(gain)
        if gain.mean + gain.standard_error <= needed:
            return "undecided"
        due = self.steps >= self.allowance and pairs >= LEAST_NOISY_PAIRS
        overdue = self.steps >= OVERTIME * self.allowance and pairs >= OVERTIME_PAIRS
        out_of_time = overdue or pairs >= MOST_PAIRS
        if self.proof():
            return "better" if due or out_of_time or _is_plain(gain) else None
        promising = gain.mean > max(needed, gain.standard_error / 2)
        return "undecided" if out_of_time or (due and not promising) else None

    def _gain_needed(self, gain: Gain) -> float:
        return max(self.bar, LEAST_GAIN * abs(gain.deployed_mean))


def _is_safe(gain: Gain, confidence: float) -> bool:
    enough = gain.trials >= LEAST_NOISY_PAIRS or _is_plain(gain)  # A few may agree by chance.
    return enough and gain.at_least(confidence) > -MARGIN * abs(gain.deployed_mean)


def _is_plain(gain: Gain) -> bool:
    """Say whether so much of the gain is sure that more trials would change little."""
    return gain.at_least(SURE_OF_BETTER) > PLAIN_SHARE * abs(gain.mean)
