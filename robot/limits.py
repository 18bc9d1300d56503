"""What a robot on a cable may not exceed, and the gate that every setpoint passes."""

import math
from collections.abc import Iterable

from pydantic import Field

from trundle.robot.errors import RobotFault
from trundle.robot.settings import Settings

KEYS = ("speed_m_per_s", "run_time_s", "battery_v", "net_rotation_deg")


class Limits(Settings):
    """The `[limits]` section. It binds on the `serial` backend."""

    speed_m_per_s: float = Field(0.25, gt=0, le=2)
    """The top speed of a wheeled base or an arm's tip."""
    run_time_s: float = Field(1800, gt=0)
    """A run on a real robot ends after this long."""
    battery_v: float = Field(0, ge=0)
    """The lowest voltage at which the robot may run."""
    net_rotation_deg: float = Field(540, ge=225)
    """How far the cable may wind. The least leaves room to take a turn the long way round."""

    wound_deg: float = 0
    """How far the cable is wound at the start, counter-clockwise."""

    def describe(self, binding: Iterable[str] = KEYS) -> str:
        """Put into words the limits that bind a robot."""
        phrases = {
            "speed_m_per_s": f"speed {self.speed_m_per_s:g} m/s",
            "run_time_s": f"run time {self.run_time_s / 60:.3g} min",
            "battery_v": f"battery above {self.battery_v:g} V",
            "net_rotation_deg": f"net rotation {self.net_rotation_deg:g} degrees",
        }
        return ", ".join(phrases[key] for key in binding)


def limited(wanted: float, previous: float, top: float, most_gain: float) -> float:
    """Cap a speed and its rise. Slowing down is never held back."""
    if not math.isfinite(wanted):  # First, because min and max turn NaN into a limit.
        raise RobotFault(f"a speed of {wanted} was asked for. Check the code that computed it.")
    so_far = abs(previous) if wanted * previous > 0 else 0.0
    return math.copysign(min(abs(wanted), top, so_far + most_gain), wanted)
