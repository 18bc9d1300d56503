"""What Stumpy senses and does, and the grid of poses that its moves connect."""

import math
from enum import IntEnum
from typing import NamedTuple

from trundle.robot.errors import RobotFault
from trundle.robot.kernel import kernel, part


class Move(IntEnum):
    """Each turns one joint to its next position. A policy stores their order."""

    RAISE = 0
    LOWER = 1
    EXTEND = 2
    RETRACT = 3


NO_MOVE = -1
SHOULDER_STEPS = (1, -1, 0, 0)  # By move.
ELBOW_STEPS = (0, 0, 1, -1)


class Pose(NamedTuple):
    """Each joint's place in its list of angles."""

    shoulder: int
    elbow: int


class Reading(NamedTuple):
    """What the robot senses at rest after a move."""

    pose: Pose
    action: int  # The move applied, even at a joint's end; NO_MOVE at the start of a trial.
    travel_m: float  # Forward, by the wheel encoder, since the last reading.

    def __str__(self) -> str:
        return f"pose {self.pose.shoulder},{self.pose.elbow} {self.travel_m * 1000:+.1f} mm"


@part
class Grid(NamedTuple):
    """How many positions each joint has."""

    shoulders: int
    elbows: int

    def poses(self) -> int:
        return self.shoulders * self.elbows

    def number(self, pose: Pose) -> int:
        return pose.shoulder * self.elbows + pose.elbow

    def pose(self, number: int) -> Pose:
        return Pose(number // self.elbows, number % self.elbows)

    def after(self, pose: Pose, move: int) -> Pose:
        """Return where a move leads. A joint at its end stays there."""
        return Pose(
            min(max(pose.shoulder + SHOULDER_STEPS[move], 0), self.shoulders - 1),
            min(max(pose.elbow + ELBOW_STEPS[move], 0), self.elbows - 1),
        )


@kernel
def check_finite(value: float) -> None:
    if not math.isfinite(value):
        raise RobotFault(
            "a joint's angle or the wheel's travel is not a finite number. "
            "Check the encoder and the servos, or the [robot] section of a simulated one."
        )
