"""What the guard did, as a result and the log tell it."""

from typing import Literal

from pydantic import BaseModel

Verdict = Literal["better", "undecided", "worse"]

CONSEQUENCES = {
    "better": "The learner is better, and is now the policy to be saved.",
    "undecided": "That proves no further gain. Learning goes on.",
    "worse": "The learner is worse, and is rolled back to the best policy.",
}


class Finding(BaseModel):
    """What one check came to."""

    step: int  # Of the run, as the check ended.
    learned_steps: int  # How many of those the learner had driven.
    verdict: Verdict
    pairs: int  # Of trials.
    deployed: float | None  # Each side's mean merit. None if the learner had diverged.
    candidate: float | None
    standard_error: float | None  # Of their difference.

    def described(self, unit: str) -> str:
        if self.candidate is None:
            return "values that were not numbers"
        return (
            f"{self.candidate:.4g} {unit} against the deployed policy's {self.deployed:.4g} "
            f"(± {self.standard_error:.2g}, {self.pairs} trials each)"
        )


class Account(BaseModel):
    saved: Literal["deployed", "learned"]
    unit: str  # Of merit.
    learned_steps: int
    frozen_steps: int  # Driven by a frozen policy, for a check or to try the room.
    unchecked_steps: int  # Of learning since the last check. Only the checkpoint has them.
    rollbacks: int
    requests_for_boxes: int
    checks: list[Finding]

    def __str__(self) -> str:
        counts = f"checks {len(self.checks)}, rollbacks {self.rollbacks}"
        if self.requests_for_boxes:
            counts += f", requests for boxes {self.requests_for_boxes}"
        if self.saved == "learned":
            best = next(check for check in reversed(self.checks) if check.verdict == "better")
            return (
                f"saved the learner after {best.learned_steps:,} decisions of learning: "
                f"{best.described(self.unit)}; {counts}"
            )
        reason = "no learner proved better" if self.checks else "the run ended before any check did"
        return (
            f"saved the deployed policy, as {reason}; {counts}. The learner is in the checkpoint: "
            "--resume RUN --steps N goes on with it, and with --no-guard saves it unchecked"
        )
