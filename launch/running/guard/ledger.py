"""Decides who drives each trial, and keeps the guard's record. It knows no robot and no arrays."""

from statistics import fmean
from typing import Self

from pydantic import BaseModel

from trundle.launch.running.guard.account import Finding, Verdict
from trundle.launch.running.guard.check import SURE_OF_BETTER, Check, Earlier
from trundle.launch.running.guard.room import LEAST_SPREAD, RoomWatch
from trundle.launch.storage.messages import Driver

LEAST_ALLOWANCE = 600
# Shares of all learning so far. So a long run has few checks, and they tell small gains apart.
STRETCH_SHARE, ALLOWANCE_SHARE, CLOSING_SHARE = 0.25, 0.25, 0.5


class Ledger(BaseModel):
    """Nothing here depends on when the run will end, so N steps and N more equal 2N."""

    room: RoomWatch | None = None  # Only where nothing resets the room.
    driver: Driver = "learner"
    learned_steps: int = 0
    frozen_steps: int = 0
    frozen_trials: int = 0
    due_at: int = 0  # In learned steps.
    bar: float = 0.0
    earlier: Earlier = Earlier()
    check: Check | None = None
    findings: list[Finding] = []

    def count(self, steps: int) -> None:
        """Count a trial of the present driver, whole or not."""
        if self.driver == "learner":
            self.learned_steps += steps
        else:
            self.frozen_steps += steps
            self.frozen_trials += 1

    def add_trial(self, merit: float, steps: int, failed: bool) -> Verdict | None:
        """Take in a whole trial of the present driver. Return the verdict that it brings."""
        self.count(steps)
        if self.room:
            self.room.add(merit, trusted=self.driver in ("deployed", "best"))
        if self.driver == "learner":
            self._remember([], [merit])
        elif self.check and self.driver != "best":
            self.check.add(merit, steps, failed)
            return self.check.verdict()
        return None

    def unchecked_steps(self) -> int:
        return self.learned_steps - (self.findings[-1].learned_steps if self.findings else 0)

    def check_is_due(self) -> bool:
        return self.learned_steps >= self.due_at

    def can_check(self) -> bool:
        """A spent room proves nothing. While the boxes are being asked for, a check can wait."""
        return not self.room or self.room.asking or not self.room.spent

    def begin_check(self, closing: bool = False) -> None:
        """The closing check has the last word, so it gets more trials."""
        allowance = self.learned_steps * (CLOSING_SHARE if closing else ALLOWANCE_SHARE)
        self.check = Check(
            allowance=max(LEAST_ALLOWANCE, int(allowance)),
            bar=self.bar,
            earlier=self.earlier,
            least_spread=LEAST_SPREAD if self.room else 0.0,
        )

    def finding(self, verdict: Verdict) -> Finding:
        assert self.check
        pairs, gain = self.check.pairs(), self.check.gain()
        return Finding(
            step=self.learned_steps + self.frozen_steps,
            learned_steps=self.learned_steps,
            verdict=verdict,
            pairs=pairs,
            deployed=fmean(self.check.deployed[:pairs]) if pairs else None,
            candidate=fmean(self.check.candidate[:pairs]) if pairs else None,
            standard_error=gain.standard_error if gain else None,
        )

    def end_check(self, verdict: Verdict) -> Finding:
        assert self.check
        self.findings.append(self.finding(verdict))
        if verdict == "better" and (proof := self.check.proof()):
            self.bar = max(self.bar, proof.at_least(SURE_OF_BETTER))
        self._remember(self.check.deployed, self.check.candidate)
        if verdict == "worse":
            self.earlier = Earlier(deployed=self.earlier.deployed)
        # Some learners get worse before they get better, so each rollback buys a longer try.
        share = 1 if verdict == "worse" else STRETCH_SHARE
        stretch = max(share * self.learned_steps, self.check.steps)
        self.due_at, self.check = self.learned_steps + int(stretch), None
        return self.findings[-1]

    def choose_driver(self) -> None:
        if not self.can_check():
            self.check = None
        if self.room and self.room.wants_scout():
            self.driver = "best"
        else:
            self.driver = self.check.turn() if self.check else "learner"

    def after(self, elsewhere: "Ledger") -> Self:
        """Return this new ledger with the counts of one whose evidence does not hold here."""
        kept = {"driver", "learned_steps", "frozen_steps", "frozen_trials", "due_at"}
        return self.model_copy(update=elsewhere.model_dump(include=kept))

    def _remember(self, deployed: list[float], learner: list[float]) -> None:
        if not self.room:  # Trials in a room that has changed since say nothing of it now.
            self.earlier = self.earlier.followed_by(deployed, learner)
