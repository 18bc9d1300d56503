"""The one description of a box-pusher from which every backend builds its robot.

x is forward and y is left, from the middle of the axle. Angles are counter-clockwise.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from trundle.robot.limits import Limits
from trundle.robot.pusher.reading import CENTRE, SONARS, Gates, Move
from trundle.robot.pusher.slots import seated
from trundle.robot.ranges import Ranged, within
from trundle.robot.settings import Settings

BUMPER_REACH_M = 0.01


class Sonar(Settings):
    """Where one transducer sits. Without `x_m` and `y_m` it is on the rim."""

    angle_deg: float = Field(gt=-180, lt=180)
    """Where it points, counter-clockwise from straight ahead."""
    x_m: float | None = Field(None, ge=-2, le=2)
    """How far it is ahead of the axle."""
    y_m: float | None = Field(None, ge=-2, le=2)
    """How far it is to the left of the middle."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.x_m is None) != (self.y_m is None):
            raise ValueError("give both x_m and y_m, or neither for a sonar on the rim")
        return self


class Body(Settings):
    """The `[robot]` section of a box-pusher's launch file."""

    radius_m: float = Field(0.15, ge=0.03, le=1)
    """The radius of the robot's outline."""
    tail_m: float = Field(0, ge=0, le=1)
    """The outline is a disc, drawn out backwards by this much."""
    mass_kg: Annotated[Ranged, within(0.1, 200)] = 6
    """The robot's mass. It matters only in PyBullet."""
    drive_force_n: float = Field(25, gt=0, le=2000)
    """The push at which the wheels stall."""

    step_m: float = Field(0.12, ge=0.01, le=2)
    """The length of a move forward."""
    speed_m_per_s: float = Field(0.24, ge=0.01, le=2)
    """The top speed of a move forward."""
    acceleration_m_per_s2: float = Field(2.4, ge=0.05, le=20)
    """How quickly that speed may rise."""
    turn_deg_per_s: float = Field(120, ge=5, le=360)
    """The top speed of a turn."""
    turn_deg_per_s2: float = Field(1200, ge=10, le=3600)
    """How quickly a turn's speed may rise."""
    response_s: float = Field(0, ge=0, le=2)
    """A move is steered to end in this time, if the base's is shorter. 0: twice the delay."""

    encoders: bool = True
    """Without them moves are timed, and STUCK comes from the ranges."""
    contact_limit_s: float = Field(4, gt=0, le=60)
    """Without encoders, driving for this long with BUMP on is STUCK."""

    sensor: Literal["sonar", "light"] = "sonar"
    """A light sensor's range is that of a box which would look as bright."""
    sonars: tuple[Sonar, ...] = tuple(
        Sonar(angle_deg=angle) for angle in (105, 75, 30, 10, -10, -30, -75, -105)
    )
    """One to eight range sensors, from left to right."""
    sonar_cone_deg: float = Field(20, ge=0, le=60)
    """The full width of a sensor's cone."""
    sonar_min_m: float = Field(0, ge=0)
    """Anything closer reads as this."""
    sonar_max_m: float = Field(5, gt=0, le=50)
    """Anything further gives no echo."""
    near_m: float = Field(0.46, gt=0)
    """A range under this is NEAR."""
    far_m: float = Field(0.76, gt=0)
    """A range from near_m up to this is FAR."""

    bump: Literal["bumper", "sonar"] = "bumper"
    """What gives BUMP."""
    bump_arc_deg: float = Field(60, gt=0, le=90)
    """How far a bumper reaches, to either side of the heading."""
    bump_range_m: float = Field(0.05, gt=0)
    """Without a bumper, a middle sonar's range under this is BUMP."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        angles = [sonar.angle_deg for sonar in self.sonars]
        if not 0 < len(angles) <= SONARS or any(left <= right for left, right in pairwise(angles)):
            raise ValueError(f"list 1 to {SONARS} sonars from left to right, by falling angle_deg")
        if self.tail_m > self.radius_m:
            raise ValueError("tail_m may be at most radius_m. Shorten the tail.")
        if not self.sonar_min_m < self.near_m < self.far_m <= self.sonar_max_m:
            raise ValueError(
                "the gates must lie in order within the sonars' reach. "
                "Set sonar_min_m < near_m < far_m <= sonar_max_m."
            )
        if self.bump == "sonar" and self.bump_range_m <= self.sonar_min_m:
            raise ValueError("BUMP could never come on. Set bump_range_m above sonar_min_m.")
        if self.bump == "sonar" and not self.filled_bits & CENTRE:
            raise ValueError("BUMP could never come on. Point a sonar ahead, or fit a bumper.")
        return self

    @property
    def slots(self) -> tuple[int | None, ...]:
        """Which of `sonars` fills each of a reading's eight slots, if any does."""
        return seated(tuple(sonar.angle_deg for sonar in self.sonars))

    @property
    def filled_bits(self) -> int:
        return sum(1 << slot for slot, sonar in enumerate(self.slots) if sonar is not None)

    def in_slots(self, ranges_m: Sequence[float]) -> tuple[float, ...]:
        """Spread one range for each sonar over a reading's slots."""
        return tuple(math.inf if sonar is None else ranges_m[sonar] for sonar in self.slots)

    @property
    def symmetric(self) -> bool:
        """Whether the left sonars mirror the right ones."""
        poses = self.sonar_poses()
        return poses == [(x, -y, -angle) for x, y, angle in reversed(poses)]

    def sonar_poses(self) -> list[tuple[float, float, float]]:
        """Return each transducer's x and y in metres, and its angle in radians."""
        poses = []
        for sonar in self.sonars:
            angle = math.radians(sonar.angle_deg)
            if sonar.x_m is None or sonar.y_m is None:
                x, y = self.radius_m * math.cos(angle), self.radius_m * math.sin(angle)
            else:
                x, y = sonar.x_m, sonar.y_m
            poses.append((x, y, angle))
        return poses

    def sonar_rays(self) -> list[tuple[float, float, float]]:
        """Return the rays that a simulator casts: each cone's axis between its two edges."""
        edge = math.radians(self.sonar_cone_deg) / 2
        return [(x, y, a + side) for x, y, a in self.sonar_poses() for side in (edge, 0, -edge)]

    def gates(self) -> Gates:
        return Gates(self.near_m, self.far_m, self.bump == "sonar", self.bump_range_m)

    def limited_to(self, limits: Limits) -> Self:
        """Return this body, no faster than the limits allow."""
        speed_m_per_s = min(self.speed_m_per_s, limits.speed_m_per_s)
        return self.model_copy(update={"speed_m_per_s": speed_m_per_s})

    def meaning(self) -> dict[str, Any]:
        reach = "bump_range_m" if self.bump == "sonar" else "bump_arc_deg"
        return {
            "actions": [move.name for move in Move],
            "robot.step_m": self.step_m,
            "robot.near_m": self.near_m,
            "robot.far_m": self.far_m,
            "robot.sonars": [sonar.angle_deg for sonar in self.sonars],
            "robot.bump": self.bump,
            f"robot.{reach}": getattr(self, reach),
            # None for the usual robot, which is what a policy without these keys was learned on.
            "robot.sensor": None if self.sensor == "sonar" else self.sensor,
            "robot.encoders": None if self.encoders else False,
            "robot.contact_limit_s": None if self.encoders else self.contact_limit_s,
        }
