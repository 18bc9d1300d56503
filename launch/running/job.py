"""One stretch of training or scoring, as it was asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from trundle.launch.config.config import Config
from trundle.launch.loop.loop import Loop
from trundle.launch.loop.runner import Runs
from trundle.launch.loop.tally import Goal
from trundle.launch.running.guard.terms import FROZEN, Terms
from trundle.launch.running.journal import Log
from trundle.launch.running.operator import Operator
from trundle.launch.storage.checkpoint import Checkpoint
from trundle.launch.storage.policy import Policy
from trundle.launch.wiring.backends import Connection

if TYPE_CHECKING:
    from trundle.launch.running.stage import Stage


class Recording(NamedTuple):
    """Stands in for the robot and for the step log, in a replay."""

    connection: Connection
    log: Log


class Audience(Protocol):
    """What a job needs of the live view."""

    def check(self) -> None:
        """Raise if the run has been stopped from there."""

    def runner(self, stage: "Stage", loop: Loop, build: Callable[[Loop], Runs]) -> Runs:
        """Return what runs the loop in view, around the runner that `build` makes of it."""


@dataclass(frozen=True)
class Job:
    config: Config
    seed: int
    learning: bool
    goal: Goal
    operator: Operator
    out: Path | None = None  # Where to make a run folder.
    policy: Policy | None = None
    checkpoint: Checkpoint | None = None
    log_path: Path | None = None  # For a step log in a folder that is not the job's own.
    by_hand: bool = False  # The operator drives, so even a fast model is shown and logged.
    guard: Terms | None = None
    recording: Recording | None = None
    view: Audience | None = None

    @property
    def in_real_time(self) -> bool:
        return self.config.launch.in_real_time

    @property
    def shown(self) -> bool:
        """Whether the operator is shown each step."""
        return self.config.launch.backend == "serial" or self.in_real_time or self.by_hand

    @property
    def watched(self) -> bool:
        """Whether each step is shown or logged, which takes Python."""
        return self.shown or self.config.launch.backend != "fast"

    def columns(self) -> tuple[str, ...]:
        """Name what is kept of each trial. A run that was ever guarded also notes who drove."""
        if self.checkpoint and "columns" in self.checkpoint.about:
            return tuple(self.checkpoint.about["columns"])
        return self.config.rig.measures + (FROZEN if self.guard else ())

    def header(self) -> dict[str, Any]:
        """Describe the job for its step log."""
        start = "policy" if self.policy else None
        return {
            "launch": self.config.as_table(),
            "launch_file": str(self.config.path.resolve()),
            "backend": self.config.launch.backend,
            "seed": self.seed,
            "learning": self.learning,
            "goal": self.goal._asdict(),
            "start": "checkpoint" if self.checkpoint else start,
            "by_hand": self.by_hand,
            "guard": self.guard._asdict() if self.guard else None,
        }
