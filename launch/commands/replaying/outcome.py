"""What a replay came to."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from trundle.launch.running.result import Result


class Difference(NamedTuple):
    log: str
    step: int
    what: str
    logged: Any
    replayed: Any

    def __str__(self) -> str:
        return (
            f"{self.log} differs at step {self.step:,}: {self.what} was {self.logged} in the run, "
            f"and is {self.replayed} in the replay."
        )


@dataclass(frozen=True)
class Replay:
    steps: dict[Path, int]  # For each log, the decisions that were the same, or learned from.
    unfinished: bool  # The run was killed, or is still going.
    difference: Difference | None = None
    trained: Result | None = None  # Of the learner, with `learn`.

    def summary(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        return {
            "steps": sum(self.steps.values()),
            "logs": {str(log): steps for log, steps in self.steps.items()},
            "unfinished": self.unfinished,
            "difference": self.difference._asdict() if self.difference else None,
            "runs": [self.trained.summary()] if self.trained else [],
        }

    def __str__(self) -> str:
        done = f"learned by {self.trained.controller}" if self.trained else "reproduced exactly"
        lines = [f"{log}: {steps:,} decisions {done}" for log, steps in self.steps.items()]
        if self.unfinished:
            lines.append("The run did not close its log, which was read as far as it is whole.")
        if self.trained and self.trained.policy:
            lines.append(f"  policy  {self.trained.policy}")
        return "\n".join(lines)
