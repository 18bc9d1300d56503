"""What a calibration found."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from trundle.launch.commands.calibration.fitting import CONFIDENCE, Fitted, Unknown
from trundle.robot.ranges import Ranged

DETERMINED_SHARE = 0.1


class Verdict(StrEnum):
    DETERMINED = "determined"
    ROUGH = "rough"  # Not within 10%, but known far better than without the data.
    UNDETERMINED = "not determined"


def verdict_on(unknown: Unknown, fitted: Fitted) -> Verdict:
    if fitted.margin <= max(DETERMINED_SHARE * abs(fitted.value), unknown.close_enough):
        return Verdict.DETERMINED
    return Verdict.ROUGH if fitted.margin < unknown.spread else Verdict.UNDETERMINED


class Estimate(NamedTuple):
    """One setting. If it is not determined, it has no value or margin, and `new` is `old`."""

    verdict: Verdict
    old: Ranged
    new: Ranged
    value: float | None = None
    margin: float | None = None
    remark: str = ""


class Agreement(NamedTuple):
    """The shares of held-out motion that are explained by the old settings, and by the new."""

    old: float
    new: float


@dataclass(frozen=True)
class Calibration:
    estimates: dict[str, Estimate]  # By key, such as "world.delay_s".
    held_out: dict[str, Agreement]  # By quantity.
    steps: int
    run_dir: Path
    plot: Path
    launch_file: Path | None = None  # None if the fit is not to be trusted.
    failure: str | None = None  # Then the cause and the remedy.
    implied: Mapping[str, float] = field(default_factory=dict)  # Settings changed to suit the fit.

    def summary(self) -> dict[str, Any]:
        return {
            "values": {key: estimate._asdict() for key, estimate in self.estimates.items()},
            "implied": dict(self.implied),
            "held_out": {label: shares._asdict() for label, shares in self.held_out.items()},
            "steps": self.steps,
            "run_dir": str(self.run_dir),
            "plot": str(self.plot),
            "launch_file": str(self.launch_file) if self.launch_file else None,
            "failure": self.failure,
        }

    def findings(self) -> list[str]:
        """Return the lines that say what was found."""
        lines = [f"Fitted, with {CONFIDENCE:.0%} margins:"]
        kept: dict[str, list[str]] = {}
        for key, (verdict, old, _, value, margin, remark) in self.estimates.items():
            if verdict is Verdict.UNDETERMINED:
                kept.setdefault(remark, []).append(key)
                continue
            found = f"{value:.3g} +- {margin:.2g}"
            lines.append(f"  {key:<29} {found:<20} {verdict:<11} was {_shown(old)}")
            if remark:
                lines.append(f"      {remark}")
        if self.implied:
            lines.append("Changed to suit those:")
            lines += [f"  {key:<29} {value:g}" for key, value in self.implied.items()]
        lines.append("Not determined, so left as they were:")
        for remark, keys in kept.items():
            lines += [f"  {', '.join(keys)}", f"      {remark}"]
        lines.append(f"Explained, in the held-out end of {self.steps:,} steps:")
        for label, (old, new) in self.held_out.items():
            lines.append(f"  {label:<29} {new:<20.1%} was {old:.1%}")
        return lines

    def __str__(self) -> str:
        written = [f"launch  {self.launch_file}"] if self.launch_file else []
        return "\n".join([*self.findings(), f"plot    {self.plot}", *written])


def _shown(value: Ranged) -> str:
    return f"{value[0]:g} to {value[1]:g}" if isinstance(value, tuple) else f"{value:g}"
