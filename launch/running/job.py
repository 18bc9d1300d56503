"""One stretch of training or scoring, as it was asked for."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from trundle.launch.config.config import Config
from trundle.launch.loop.tally import Goal
from trundle.launch.running.guard.terms import FIRST_STRETCH, FROZEN, Terms
from trundle.launch.running.journal import Log
from trundle.launch.running.operator import Operator
from trundle.launch.storage.checkpoint import Checkpoint
from trundle.launch.storage.policy import Policy
from trundle.launch.wiring.backends import Connection

if TYPE_CHECKING:
    from trundle.launch.view.view import View


class Recording(NamedTuple):
    """Stands in for the robot and for the step log, in a replay."""

    connection: Connection
    log: Log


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
    view: "View | None" = None

    @property
    def in_real_time(self) -> bool:
        return self.config.launch.realtime or self.config.launch.on_hardware

    def columns(self) -> tuple[str, ...]:
        """Name what is kept of each trial. A run that was ever guarded also notes who drove."""
        if self.checkpoint and "columns" in self.checkpoint.about:
            return tuple(self.checkpoint.about["columns"])
        return self.config.rig.measures + (FROZEN if self.guard else ())

    def header(self) -> dict[str, Any]:
        """Describe the job for its step log."""
        return {
            "launch": self.config.as_table(),
            "launch_file": str(self.config.path.resolve()),
            "backend": self.config.launch.backend,
            "seed": self.seed,
            "learning": self.learning,
            "goal": self.goal._asdict(),
            "start": "checkpoint" if self.checkpoint else "policy" if self.policy else None,
            "by_hand": self.by_hand,
            "guard": self.guard and self.guard._asdict(),
        }

    def notice(self, where: str, steps_done: int) -> str:
        """Return what the operator must agree to before real motors move."""
        config, limits = self.config, self.config.limits
        assert config.serial
        decision_s = config.rig.decision_s() + config.serial.maker.delay_s
        steps = min(
            max(0, self.goal.steps - steps_done), self.goal.trials * config.train.trial_steps
        )
        length = f"{steps:,} decisions take about {steps * decision_s / 60:,.1f} min"
        if self.guard and self.guard.checks_on_top:
            length += ", and the guard's checks come on top"
        if steps * decision_s > limits.run_time_s:
            length += f"; the run time ends it after about {limits.run_time_s / decision_s:,.0f}"
        if self.guard:
            length += (
                ".\nThe guard saves only a learner that has beaten the deployed policy here. "
                f"Its checks begin after {FIRST_STRETCH} decisions"
            )
        return (
            f"The {where} is about to move. Clear its way, and see that its cable is not wound.\n"
            f"Limits: {limits.describe()}.\n{length}.\n"
            "Ctrl-C stops and saves."
        )
