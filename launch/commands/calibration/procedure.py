"""What calibration must know of each rig."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from trundle.launch.commands.calibration.fitting import Unknown, Values
from trundle.launch.commands.calibration.record import Record
from trundle.launch.commands.calibration.series import Series
from trundle.launch.config.config import Config
from trundle.launch.rigs import part_of
from trundle.launch.rigs.rig import Rig
from trundle.robot import Robot


class Study(Protocol):
    """Sets the simulator beside a record. Building one refuses a record with no use."""

    unknowns: list[Unknown]
    remarks: dict[str, str]  # On a setting: why it cannot be fitted, or what its value takes in.

    def compare(self, values: Values) -> Sequence[Series]: ...


class Procedure(NamedTuple):
    """How one rig is driven, and how its log is fitted."""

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
    # The settings that follow from the fitted ones, where they differ from the launch file's.
    implied: Callable[[Config], Mapping[str, float]] = lambda calibrated: {}


def procedure_for(rig: Rig) -> Procedure:
    procedure: Procedure = part_of(rig, "calibration", "has no robot to calibrate")
    return procedure
