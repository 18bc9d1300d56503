"""The room in which a box-pusher works, as a launch file describes it.

The origin is the middle of the room. x runs along its length and y along its width.
"""

import math
from typing import Annotated, Literal

from pydantic import Field

from trundle.robot.pusher import Body
from trundle.robot.ranges import Ranged, within
from trundle.robot.settings import Settings
from trundle.sim.flaws.draws import places_of
from trundle.sim.flaws.settings import Flaws


class Obstacle(Settings):
    """A fixed block, placed by its centre."""

    x_m: float = Field(ge=-50, le=50)
    """The block's centre, along the room's length from its middle."""
    y_m: float = Field(ge=-50, le=50)
    """The block's centre, along the room's width from its middle."""
    length_m: float = Field(ge=0.02, le=100)
    """The block's length."""
    width_m: float = Field(ge=0.02, le=100)
    """The block's width."""
    angle_deg: float = 0
    """How far the block is turned, counter-clockwise."""


class DriveFlaws(Flaws):
    """What comes between a setpoint and the wheels' count of it."""

    dead_band_m_per_s: Annotated[Ranged, within(0, 2)] = 0
    """The speed that is lost from each wheel's setpoint."""
    encoder_step_m: Annotated[Ranged, within(0, 0.1)] = 0
    """A wheel's roll in one count of its encoder."""


class RoomFlaws(DriveFlaws):
    """How a box-pusher's wheels and sonars fall short of perfect ones."""

    wheel_slip: Annotated[Ranged, within(0, 0.9)] = 0
    """The share of a wheel's roll that does not move the robot."""

    sonar_noise_m: Annotated[Ranged, within(0, 1)] = 0
    """The standard deviation of the error in each range."""
    sonar_offset_m: Annotated[Ranged, within(-1, 1)] = 0
    """An error that is added to every range."""
    sonar_dropout_share: Annotated[Ranged, within(0, 1)] = 0
    """The share of pings that give no echo."""
    sonar_blind_m: Annotated[Ranged, within(0, 5)] = 0
    """Anything closer than this gives no echo."""
    sonar_glancing_deg: Annotated[Ranged, within(0, 80)] = 0
    """A surface that is met at a shallower angle gives no echo."""


class Room(RoomFlaws):
    """The `[world]` section of a box-pusher's launch file."""

    length_m: float = Field(4, ge=0.3, le=100)
    """The room's length."""
    width_m: float = Field(4, ge=0.3, le=100)
    """The room's width."""
    obstacles: tuple[Obstacle, ...] = Field((), max_length=200)
    """Fixed blocks."""

    boxes: int = Field(3, ge=0, le=200)
    """How many boxes there are."""
    box_size_m: float = Field(0.45, ge=0.03, le=5)
    """The side of a box."""
    box_mass_kg: Annotated[Ranged, within(0.01, 500)] = 3
    """The mass of a box."""
    floor_friction: Annotated[Ranged, within(0.01, 2)] = 0.5
    """The coefficient of friction of a box on the floor."""
    contact_friction: Annotated[Ranged, within(0, 2)] = 0.25
    """The coefficient of friction between robot, boxes and walls."""
    wall_margin_m: float = Field(0.7, ge=0)
    """No box's centre starts closer to a wall."""
    resets: Literal["each-trial", "when-asked", "never"] = "each-trial"
    """When boxes and robot are laid out afresh. A real room never is, unless a person does it."""

    box_reflectance: float = Field(1, ge=0.001, le=10)
    """A box's brightness to light sensors, against the one that they were calibrated on."""
    wall_reflectance: float = Field(1, ge=0.001, le=10)
    """The brightness of walls and obstacles, on the same scale."""

    def range_scales(self, body: Body) -> tuple[float, float]:
        """Return how many times as far as it is a box seems to the robot, and a wall."""
        if body.sensor == "sonar":
            return 1.0, 1.0
        return 1 / math.sqrt(self.box_reflectance), 1 / math.sqrt(self.wall_reflectance)


AT = places_of(Room, "mass_kg")
