"""The room in which a box-pusher works, as a launch file describes it.

The origin is the middle of the room. x runs along its length and y along its width.
"""

import math

from pydantic import Field

from trundle.robot.pusher import Body
from trundle.robot.settings import Settings

GRAVITY_M_PER_S2 = 9.81


class Obstacle(Settings):
    """A fixed block, placed by its centre."""

    x_m: float = Field(ge=-50, le=50)
    y_m: float = Field(ge=-50, le=50)
    length_m: float = Field(ge=0.02, le=100)
    width_m: float = Field(ge=0.02, le=100)
    angle_deg: float = 0


class Room(Settings):
    """The `[world]` section of a box-pusher's launch file."""

    length_m: float = Field(4, ge=0.3, le=100)
    width_m: float = Field(4, ge=0.3, le=100)
    obstacles: tuple[Obstacle, ...] = Field((), max_length=200)

    boxes: int = Field(3, ge=0, le=200)
    box_size_m: float = Field(0.45, ge=0.03, le=5)
    box_mass_kg: float = Field(3, ge=0.01, le=500)
    floor_friction: float = Field(0.5, ge=0.01, le=2)  # Of a box on the floor.
    contact_friction: float = Field(0.25, ge=0, le=2)  # Between robot, boxes and walls.
    wall_margin_m: float = Field(0.7, ge=0)  # No box's centre starts closer to a wall.

    sonar_noise_m: float = Field(0, ge=0, le=1)  # A standard deviation.
    sonar_dropout_share: float = Field(0, ge=0, le=1)
    sonar_glancing_deg: float = Field(0, ge=0, le=80)  # A surface met more shallowly gives no echo.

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
