"""The one description of Stumpy from which every backend builds its robot.

It rests on two free wheels at the back and on a skid under its shoulder. x is forward from the
axle and z is up from the floor, with the skid down.
"""

import math
from itertools import pairwise, product
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from trundle.robot.kernel import part
from trundle.robot.limits import Limits
from trundle.robot.ranges import Ranged, within
from trundle.robot.settings import Settings
from trundle.robot.stumpy.crawler import Angles
from trundle.robot.stumpy.reading import Grid, Move, Pose

Positions = Annotated[
    tuple[Annotated[float, Field(ge=-180, le=180)], ...], Field(min_length=2, max_length=30)
]


@part
class Arm(NamedTuple):
    shoulder_x_m: float
    shoulder_z_m: float
    upper_arm_m: float
    forearm_m: float

    def tip_m(self, angles: Angles) -> tuple[float, float]:
        """Return the tip's x and z. Where z is negative, the tip lifts the skid instead."""
        upper, fore = angles.shoulder_rad, angles.shoulder_rad + angles.elbow_rad
        upper_m, fore_m = self.upper_arm_m, self.forearm_m
        return (
            self.shoulder_x_m + upper_m * math.cos(upper) + fore_m * math.cos(fore),
            self.shoulder_z_m + upper_m * math.sin(upper) + fore_m * math.sin(fore),
        )


class Body(Settings):
    """The `[robot]` section of Stumpy's launch file."""

    mass_kg: Annotated[Ranged, within(0.05, 20)] = 0.4
    """The robot's mass. It matters only in PyBullet."""
    wheel_radius_m: float = Field(0.0325, ge=0.005, le=0.5)
    """The radius of the free wheels."""
    shoulder_x_m: float = Field(0.125, ge=0.02, le=1)
    """How far the shoulder is ahead of the axle."""
    shoulder_z_m: float = Field(0.06, ge=0.01, le=1)
    """How far the shoulder is above the floor."""
    upper_arm_m: float = Field(0.1, ge=0.01, le=1)
    """From the shoulder to the elbow."""
    forearm_m: float = Field(0.08, ge=0.01, le=1)
    """From the elbow to the tip."""

    shoulder_deg: Positions = (-15, 0, 15, 30, 45)
    """The upper arm's positions, up from level."""
    elbow_deg: Positions = (-120, -105, -90, -75, -60)
    """The forearm's positions, up from the line of the upper arm."""
    servo_deg_per_s: float = Field(75, ge=5, le=720)
    """The speed at which a joint is led to its next position."""
    servo_torque_n_m: float = Field(0.4, gt=0, le=100)
    """The torque at which a servo stalls. It matters only in PyBullet."""
    settle_s: float = Field(0.1, ge=0.01, le=2)
    """The wait after each move, before the reading is taken."""

    @field_validator("shoulder_deg", "elbow_deg")
    @classmethod
    def _check_order(cls, angles_deg: tuple[float, ...]) -> tuple[float, ...]:
        if any(low >= high for low, high in pairwise(angles_deg)):
            raise ValueError("list the angles from lowest to highest, each once")
        return angles_deg

    @model_validator(mode="after")
    def _check_reach(self) -> Self:
        poses = product(range(len(self.shoulder_deg)), range(len(self.elbow_deg)))
        tips_m = [self.tip_m(self.angles(Pose(*pose))) for pose in poses]
        grounded_x_m = [x_m for x_m, z_m in tips_m if z_m < 0]
        if not 0 < len(grounded_x_m) < len(tips_m):
            raise ValueError(
                "to crawl, the tip must reach the floor in some poses and clear it in others. "
                "Change shoulder_deg, shoulder_z_m or the arm's lengths."
            )
        if min(grounded_x_m) < self.shoulder_x_m:
            raise ValueError(
                "the tip would press on the floor behind the skid, and could topple the robot. "
                "Raise the first of elbow_deg or of shoulder_deg."
            )
        if self.shoulder_z_m + self.upper_arm_m * math.sin(math.radians(self.shoulder_deg[0])) < 0:
            raise ValueError("the elbow would hit the floor. Raise the first of shoulder_deg.")
        return self

    def grid(self) -> Grid:
        return Grid(len(self.shoulder_deg), len(self.elbow_deg))

    def angles(self, pose: Pose) -> Angles:
        shoulder_deg, elbow_deg = self.shoulder_deg[pose.shoulder], self.elbow_deg[pose.elbow]
        return Angles(math.radians(shoulder_deg), math.radians(elbow_deg))

    def nearest_pose(self, angles: Angles) -> Pose:
        return Pose(*map(_nearest, (self.shoulder_deg, self.elbow_deg), angles))

    def arm(self) -> Arm:
        return Arm(self.shoulder_x_m, self.shoulder_z_m, self.upper_arm_m, self.forearm_m)

    def tip_m(self, angles: Angles) -> tuple[float, float]:
        return self.arm().tip_m(angles)

    def limited_to(self, limits: Limits) -> Self:
        """Return this body, with its tip no faster than the limits allow."""
        top_deg_per_s = math.degrees(limits.speed_m_per_s / (self.upper_arm_m + self.forearm_m))
        return self.model_copy(update={"servo_deg_per_s": min(self.servo_deg_per_s, top_deg_per_s)})

    def meaning(self) -> dict[str, Any]:
        return {
            "actions": [move.name for move in Move],
            "robot.shoulder_deg": list(self.shoulder_deg),
            "robot.elbow_deg": list(self.elbow_deg),
        }


def _nearest(positions_deg: tuple[float, ...], angle_rad: float) -> int:
    gaps_deg = [abs(position - math.degrees(angle_rad)) for position in positions_deg]
    return gaps_deg.index(min(gaps_deg))
