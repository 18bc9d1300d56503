"""What the cart-pole senses and does. Zero is centred and upright; positive is rightward."""

import math
from enum import IntEnum
from typing import NamedTuple

from trundle.robot.errors import RobotFault
from trundle.robot.kernel import kernel

NO_PUSH = -1


class Push(IntEnum):
    LEFT = 0
    RIGHT = 1


class State(NamedTuple):
    position_m: float
    velocity_m_per_s: float
    angle_rad: float
    rate_rad_per_s: float


class Reading(NamedTuple):
    """The state at the end of a period."""

    position_m: float
    velocity_m_per_s: float
    angle_rad: float
    rate_rad_per_s: float
    action: int  # The push applied in that period; NO_PUSH at the start of a trial.

    def __str__(self) -> str:
        return f"{self.position_m:+.2f} m {math.degrees(self.angle_rad):+5.1f} deg"


@kernel
def force_of(action: int, force_n: float) -> float:
    return (2 * action - 1) * force_n


@kernel
def reading_of(state: State, action: int) -> Reading:
    """Return a reading, or raise a fault, so that no learner is ever shown NaN."""
    position_m, velocity_m_per_s, angle_rad, rate_rad_per_s = state
    if not math.isfinite(position_m + velocity_m_per_s + angle_rad + rate_rad_per_s):
        raise RobotFault(
            "the cart-pole's state is not a finite number. "
            "Check the encoders or, in simulation, the [robot] settings."
        )
    return Reading(position_m, velocity_m_per_s, angle_rad, rate_rad_per_s, action)
