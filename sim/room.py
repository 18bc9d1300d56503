"""The room in which a box-pusher works, as a launch file describes it.

The origin is the middle of the room. x runs along its length and y along its width.
"""

import math
from typing import Annotated

from pydantic import Field

from trundle.robot.pusher import Body
from trundle.robot.ranges import Ranged, within
from trundle.robot.settings import Settings
from trundle.sim.flaws import Flaws

GRAVITY_M_PER_S2 = 9.81


class Obstacle(Settings):
    """A fixed block, placed by its centre."""

    x_m: float = Field(ge=-50, le=50)
    y_m: float = Field(ge=-50, le=50)
    length_m: float = Field(ge=0.02, le=100)
    width_m: float = Field(ge=0.02, le=100)
    angle_deg: float = 0


class DriveFlaws(Flaws):
    """What comes between a setpoint and the wheels' count of it."""

    dead_band_m_per_s: Annotated[Ranged, within(0, 2)] = 0  # Lost from each wheel's speed.
    encoder_step_m: Annotated[Ranged, within(0, 0.1)] = 0  # Of each wheel's roll.


class RoomFlaws(DriveFlaws):
    """How a box-pusher's wheels and sonars fall short of perfect ones."""

    wheel_slip: Annotated[Ranged, within(0, 0.9)] = 0  # The share of a wheel's roll that is lost.

    sonar_noise_m: Annotated[Ranged, within(0, 1)] = 0  # A standard deviation.
    sonar_offset_m: Annotated[Ranged, within(-1, 1)] = 0  # Added to every range.
    sonar_dropout_share: Annotated[Ranged, within(0, 1)] = 0  # Of pings: they give no echo.
    sonar_blind_m: Annotated[Ranged, within(0, 5)] = 0  # Anything closer gives no echo.
    sonar_glancing_deg: Annotated[Ranged, within(0, 80)] = 0  # Nor does a shallower surface.


class Room(RoomFlaws):
    """The `[world]` section of a box-pusher's launch file."""

    length_m: float = Field(4, ge=0.3, le=100)
    width_m: float = Field(4, ge=0.3, le=100)
    obstacles: tuple[Obstacle, ...] = Field((), max_length=200)

    boxes: int = Field(3, ge=0, le=200)
    box_size_m: float = Field(0.45, ge=0.03, le=5)
    box_mass_kg: Annotated[Ranged, within(0.01, 500)] = 3
    floor_friction: Annotated[Ranged, within(0.01, 2)] = 0.5  # Of a box on the floor.
    contact_friction: Annotated[Ranged, within(0, 2)] = 0.25  # Between robot, boxes and walls.
    wall_margin_m: float = Field(0.7, ge=0)  # No box's centre starts closer to a wall.

    # What light sensors see, as a share of the brightness that they were calibrated on.
    box_reflectance: float = Field(1, ge=0.001, le=10)
    wall_reflectance: float = Field(1, ge=0.001, le=10)  # Of the obstacles too.

    def range_scales(self, body: Body) -> tuple[float, float]:
        """Return how many times as far as it is a box seems to the robot, and a wall."""
        if body.sensor == "sonar":
            return 1.0, 1.0
        return 1 / math.sqrt(self.box_reflectance), 1 / math.sqrt(self.wall_reflectance)

    @property
    def box_friction_n(self) -> float:
        """The force that slides one box."""
        return self.floor_friction * self.box_mass_kg * GRAVITY_M_PER_S2
