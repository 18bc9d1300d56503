"""What a run came to."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from trundle.launch.rigs.rig import Outcome
from trundle.launch.running.guard.account import Account
from trundle.launch.running.guard.terms import FROZEN
from trundle.launch.storage.policy import Policy
from trundle.robot.arrays import Floats


class Estimate(NamedTuple):
    mean: float
    standard_error: float | None  # None from a single sample.
    unit: str

    def __str__(self) -> str:
        digits = 2
        if abs(self.mean) >= 1000:
            digits = 0
        elif 0 < abs(self.mean) < 0.1 or 0 < (self.standard_error or 0) < 0.005:
            digits = 3  # Or 0.997 would read as 1.00.
        error = "" if self.standard_error is None else f" ± {self.standard_error:.{digits}f}"
        return f"{self.mean:z.{digits}f}{error} {self.unit}"


@dataclass(frozen=True)
class Result:
    seed: int
    controller: str
    where: str  # The backend, and what stood behind it.
    steps: int  # After `train`, these two count the training, from its very start.
    trials: int
    outcomes: Mapping[str, Estimate]  # Of the frozen policy. Empty if nothing was scored.
    from_odometry: bool  # On hardware, the outcomes are the robot's own estimate.
    solved_at_trial: int | None
    exact: Mapping[str, float]  # Computed from the fast model, such as `best_score`.
    health: Mapping[str, float]
    policy: Path | None
    run_dir: Path | None
    history: Mapping[str, Floats] = field(repr=False)  # The columns of trials.csv.
    learned: Policy = field(repr=False)  # As saved: under the guard, the best one verified.
    guard: Account | None = None

    @property
    def score(self) -> float | None:
        return self.outcomes["score"].mean if "score" in self.outcomes else None

    def summary(self) -> dict[str, Any]:
        """Return the run's entry in `--json`."""
        summary: dict[str, Any] = {
            "seed": self.seed,
            "steps": self.steps,
            "trials": self.trials,
            "score": None,
            "solved_at_trial": self.solved_at_trial,
            "policy": str(self.policy) if self.policy else None,
            "run_dir": str(self.run_dir) if self.run_dir else None,
            "controller": self.controller,
            "backend": self.where,
            "score_from_odometry": self.from_odometry,
            "health": {k: v if math.isfinite(v) else None for k, v in self.health.items()},
            "guard": self.guard.model_dump() if self.guard else None,
        }
        for name, estimate in self.outcomes.items():
            summary |= {name: estimate.mean, f"{name}_se": estimate.standard_error}
        return summary | dict(self.exact)


def estimate(totals: Floats, counts: Floats, unit: str) -> Estimate:
    """Return the ratio of two sums, with the standard error of a ratio estimator."""
    mean, samples = float(totals.sum() / counts.sum()), len(totals)
    if samples == 1:
        return Estimate(mean, None, unit)
    variance = np.sum((totals - mean * counts) ** 2) / (samples * (samples - 1))
    return Estimate(mean, float(math.sqrt(variance) / counts.mean()), unit)


def learners_own(history: Mapping[str, Floats]) -> Mapping[str, Floats]:
    """Leave out the trials that the guard's frozen policies drove."""
    if not history.keys() >= set(FROZEN):
        return history
    own = sum(history[name] for name in FROZEN) < history["trials"]
    return {name: column[own] for name, column in history.items()}


def outcomes_of(
    wanted: tuple[Outcome, ...], history: Mapping[str, Floats], last_cut_short: bool
) -> dict[str, Estimate]:
    """Return the outcomes that these trials measured.

    A trial cut short is left out of a mean per trial. If it is the only one, it still shows how
    long the controller lasts at least, but half a game or flight says nothing of the whole.
    """
    outcomes = {}
    for name, unit, column, per, scale, lower_is_better in wanted:
        at_least = column == "steps" and not lower_is_better and len(history[per]) == 1
        totals, counts = scale * history[column], history[per]
        if last_cut_short and per == "trials" and not at_least:
            totals, counts = totals[:-1], counts[:-1]
        if len(totals) and np.isfinite(totals).all():
            outcomes[name] = estimate(totals, counts, unit)
    return outcomes
