"""What calibration must know of each rig."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pkgutil import resolve_name
from typing import Any, NamedTuple, Protocol

import numpy as np

from trundle.launch.commands.calibration.fitting import Series, Unknown, Values
from trundle.launch.commands.calibration.record import Record
from trundle.launch.config.config import Config
from trundle.launch.rigs import rigs_with
from trundle.launch.rigs.rig import Rig
from trundle.robot import InputError, Robot


class Study(Protocol):
    """Sets the simulator beside a record. Building one refuses a record with no use."""

    unknowns: list[Unknown]
    remarks: dict[str, str]  # On a setting: why it cannot be fitted, or what its value takes in.

    def compare(self, values: Values) -> Sequence[Series]: ...


class Kit(NamedTuple):
    preparation: str  # What the operator must see to, and what the robot will do.
    duration_s: float  # Of the routine. No move begins after it.
    routine: Callable[[Config, Robot[Any], np.random.Generator], Iterator[int]]
    study: Callable[[Config, Record], Study]
    least_explained: float  # Of each kind of held-out motion, for a fit to be trusted.
    least_steps: int
    most_steps: int  # The rest of a longer log is not read.
    driven_by: tuple[str, ...]  # The settings that a log's numbers mean nothing without.
    advice: str  # For a fit that fails.
    prepared: Callable[[Config], Mapping[str, Any]] = lambda config: {}  # Settings for the routine.
    restarts: int = 0  # Of the fit, where its errors have several valleys.


def kit_for(rig: Rig) -> Kit:
    if not rig.calibration:
        raise InputError(
            f"{rig.name} has no robot to calibrate. "
            f"Give a launch file for one of: {', '.join(rigs_with('calibration'))}."
        )
    kit: Kit = resolve_name(rig.calibration)
    return kit
