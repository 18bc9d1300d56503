"""Orders the combinations by their mean score, and says which differences are only noise."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from trundle.launch.commands.sweeps.order import Row

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Standing:
    settings: dict[str, Any]
    runs: Sequence[Row]
    tied_with_best: bool | None = None  # None if there are too few seeds to tell.

    @property
    def scores(self) -> dict[int, float]:
        """By seed, without the runs that failed."""
        return {run["seed"]: run["score"] for run in self.runs if run.get("score") is not None}

    @property
    def failed(self) -> int:
        return len(self.runs) - len(self.scores)

    @property
    def score(self) -> float | None:
        return fmean(self.scores.values()) if self.scores else None

    @property
    def interval(self) -> tuple[float, float] | None:
        return confidence_interval(list(self.scores.values()))

    @property
    def solved_at(self) -> list[int]:
        """The trial at which each run first succeeded, of those that did."""
        return [run["solved_at_trial"] for run in self.runs if run.get("solved_at_trial")]

    def summary(self) -> dict[str, Any]:
        (low, high), solved = self.interval or (None, None), self.solved_at
        return {
            "score": self.score,
            "low": low,
            "high": high,
            "tied_with_best": self.tied_with_best,
            "seeds": len(self.scores),
            "failed": self.failed,
            "solved": len(solved),
            "solved_at_trial": fmean(solved) if solved else None,
        }


@dataclass(frozen=True)
class Sweep:
    ranking: list[Standing]  # The best comes first.
    unit: str
    folder: Path

    def summary(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        ranking = [{"settings": one.settings} | one.summary() for one in self.ranking]
        runs = [run | {"settings": one.settings} for one in self.ranking for run in one.runs]
        return {"runs": runs, "ranking": ranking, "sweep_dir": str(self.folder)}


def confidence_interval(samples: Sequence[float]) -> tuple[float, float] | None:
    """Return Student's interval for the mean."""
    from scipy.special import stdtrit

    if len(samples) < 2:
        return None
    factor = float(stdtrit(len(samples) - 1, (1 + CONFIDENCE) / 2))
    half = factor * stdev(samples) / math.sqrt(len(samples))
    return fmean(samples) - half, fmean(samples) + half


def ranked(standings: Sequence[Standing], lower_is_better: bool) -> list[Standing]:
    """Put the best first. Any with a failed run come last: their means leave out their worst."""
    sign = 1 if lower_is_better else -1

    def place(one: Standing) -> tuple[float, ...]:
        """Of those with one score, such as the most that there is, the soonest solved is best."""
        score, solved = sign * (one.score or 0), one.solved_at
        return one.failed / len(one.runs), score, -len(solved), sum(solved)

    best, *others = sorted(standings, key=place)
    return [best, *(replace(one, tied_with_best=_tied(best, one)) for one in others)]


def _tied(best: Standing, other: Standing) -> bool | None:
    """Compare seed by seed, since a seed gives every combination the same starts."""
    ours, theirs = best.scores, other.scores
    interval = confidence_interval([ours[seed] - theirs[seed] for seed in ours if seed in theirs])
    return None if interval is None else interval[0] <= 0 <= interval[1]
