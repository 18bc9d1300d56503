"""A run folder, read back. A killed run has only some of its files."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import BaseModel, ValidationError

from trundle.launch.config import tables
from trundle.launch.loop.tally import columns, tally
from trundle.launch.rigs.rig import Rig
from trundle.launch.running.guard.account import Account
from trundle.launch.running.result import learners_own
from trundle.launch.storage import run_folder
from trundle.launch.storage.checkpoint import LATEST, PREVIOUS, Checkpoint, load_checkpoint
from trundle.robot.arrays import Floats
from trundle.robot.errors import InputError

MOST_ROWS = 2000


class Summary(BaseModel):
    """As much of result.json as a report shows."""

    seed: int | None = None
    steps: int | None = None
    trials: int | None = None
    score: float | None = None
    score_se: float | None = None
    score_from_odometry: bool = False
    solved_at_trial: int | None = None
    backend: str | None = None
    health: dict[str, float | None] = {}
    guard: Account | None = None
    unfinished: bool = False


@dataclass(frozen=True)
class SavedRun:
    folder: Path
    table: tables.Table  # Its launch file, unchecked.
    summary: Summary
    history: Mapping[str, Floats]  # Empty if no trial was saved. Rows may be sums of trials.
    trained: bool

    @property
    def name(self) -> str:
        return self.folder.resolve().name

    def setting(self, section: str, key: str) -> object:
        table = self.table.get(section)
        return table.get(key) if isinstance(table, dict) else None


def launch_of(folder: Path) -> tables.Table:
    run_folder.check_readable(folder)
    if not os.path.isfile(folder / run_folder.LAUNCH):
        raise InputError(
            f"{folder} is not a run folder: it has no {run_folder.LAUNCH}. "
            "Give a folder that train or run wrote, such as runs/pusher-20260101-120000."
        )
    return tables.read(folder / run_folder.LAUNCH)


def checkpoint_of(folder: Path, say: Callable[[str], None]) -> Checkpoint | None:
    return load_checkpoint(folder, say) if _has_checkpoint(folder) else None


def read_run(folder: Path, rig: Rig | type[Rig], say: Callable[[str], None]) -> SavedRun:
    summary, history = Summary(unfinished=True), {}
    if os.path.isfile(folder / run_folder.RESULT):
        summary = _summary(folder / run_folder.RESULT)
    elif checkpoint := checkpoint_of(folder, say):
        names = tuple(checkpoint.about.get("columns", rig.measures))
        counts = tally(len(names))
        checkpoint.restore({"tally": counts}, {})
        about = {key: checkpoint.about[key] for key in ("seed", "steps", "backend")}
        summary = Summary(**about, trials=counts.trials(), unfinished=True)
        history = columns(counts, names)
    if os.path.isfile(folder / run_folder.TRIALS):
        history = _trials(folder / run_folder.TRIALS, rig)
    trained = _has_checkpoint(folder) or os.path.isfile(folder / run_folder.POLICY)
    return SavedRun(folder, launch_of(folder), summary, _thinned(learners_own(history)), trained)


def _has_checkpoint(folder: Path) -> bool:
    return any(os.path.isfile(folder / name) for name in (LATEST, PREVIOUS))


def _summary(path: Path) -> Summary:
    try:
        return Summary.model_validate_json(path.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeDecodeError, ValidationError):
        raise _damaged(path) from None


def _trials(path: Path, rig: Rig | type[Rig]) -> dict[str, Floats]:
    try:
        header, *lines = path.read_text(encoding="utf-8-sig").strip().splitlines()
        if not lines:
            return {}
        rows = np.loadtxt(lines, delimiter=",", ndmin=2)
        history = dict(zip(header.split(","), rows.T, strict=True))
    except (OSError, ValueError):
        raise _damaged(path) from None
    if not history.keys() >= {"trials", "steps", rig.outcomes[0].column}:
        raise _damaged(path)
    return history


def _damaged(path: Path) -> InputError:
    return InputError(
        f"{path} is unreadable, or not as Trundle wrote it. "
        "Copy it again, or move it away to report without it."
    )


def _thinned(history: Mapping[str, Floats]) -> dict[str, Floats]:
    """Sum neighbouring rows, but for the last, which may have been cut short."""
    rows = len(history.get("steps", ()))
    if not rows:
        return {}
    starts = [*range(0, rows - 1, 1 + rows // MOST_ROWS), rows - 1]
    return {name: np.add.reduceat(column, starts) for name, column in history.items()}
