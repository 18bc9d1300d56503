"""What the helicopter senses and does, and the limits past which it has crashed."""

import math
from typing import NamedTuple

from trundle.robot.controls import saturated
from trundle.robot.helicopter.geometry import Quaternion, Vector
from trundle.robot.kernel import kernel

PERIOD_S = 0.1
GRAVITY_M_PER_S2 = (0.0, 0.0, 9.81)

STICKS = ("aileron", "elevator", "rudder", "collective")
STICK_RANGES = ((-1.0, 1.0),) * len(STICKS)
Sticks = tuple[float, float, float, float]

# In the body's frame: velocity, position, rates, and the vector part of the attitude's quaternion.
ERRORS = ("u", "v", "w", "x", "y", "z", "p", "q", "r", "qx", "qy", "qz")
Errors = tuple[float, ...]
MOST_MOTION = (5.0,) * 3 + (20.0,) * 3 + (4 * math.pi,) * 3  # Of each of the first nine.
MOST_TILT = math.sin(math.radians(30) / 2)  # Of the length of the last three.
POSITION, ATTITUDE = ERRORS.index("x"), ERRORS.index("qx")


class Motion(NamedTuple):
    position_m: Vector  # In the world's frame, as is the velocity.
    velocity_m_per_s: Vector
    rates_rad_per_s: Vector  # About the body's axes.
    attitude: Quaternion


class Reading(NamedTuple):
    errors: Errors  # How far the motion is from the pattern's, in the order of `ERRORS`.
    motion: Motion
    steps: int  # Since the flight began.
    crashed: bool
    action: Sticks  # As applied.

    def __str__(self) -> str:
        tilt_deg = 2 * math.degrees(math.asin(min(1.0, length_of(self.errors, ATTITUDE))))
        return f"off by {length_of(self.errors, POSITION):5.2f} m and {tilt_deg:4.1f} deg"


@kernel
def within_travel(aileron: float, elevator: float, rudder: float, collective: float) -> Sticks:
    return (
        saturated(aileron, -1.0, 1.0),
        saturated(elevator, -1.0, 1.0),
        saturated(rudder, -1.0, 1.0),
        saturated(collective, -1.0, 1.0),
    )


@kernel
def has_crashed(errors: Errors) -> bool:
    within = length_of(errors, ATTITUDE) <= MOST_TILT
    for place in range(len(MOST_MOTION)):
        within = within and abs(errors[place]) <= MOST_MOTION[place]
    return not within


@kernel
def length_of(errors: Errors, first: int) -> float:
    """Return the length of the vector that begins at `first`."""
    return math.sqrt(errors[first] ** 2 + errors[first + 1] ** 2 + errors[first + 2] ** 2)
