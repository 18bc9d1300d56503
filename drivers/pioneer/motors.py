"""The emulated robot's motor controller: ramps, goals, stalls and dead reckoning.

It works in the protocol's own units, millimetres and degrees.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from trundle.drivers.pioneer.protocol import MM_PER_M, Command
from trundle.robot.controls import clamped
from trundle.robot.pusher import Base

STALL_AFTER_S = 0.5
STALL_REST_S = 1.0
STALL_BELOW_MM_PER_S = 100


@dataclass
class Channel:
    """Translation or rotation. Each keeps its own setpoint: a speed, or a goal to stop at."""

    top_speed: float
    acceleration: float
    deceleration: float
    position: float = 0.0
    speed: float = 0.0
    wanted_speed: float = 0.0
    goal: float | None = None

    def run_at(self, speed: float) -> None:
        self.wanted_speed, self.goal = speed, None

    def go_by(self, distance: float) -> None:
        self.goal = self.position + distance

    def set_top_speed(self, speed: float) -> None:
        self.top_speed = abs(speed)

    def set_ramp(self, rate: float) -> None:
        if rate > 0:
            self.acceleration = rate
        elif rate < 0:
            self.deceleration = -rate

    def ramp(self, period_s: float, held: bool) -> None:
        """Bring the speed one period closer to the setpoint, or to rest while `held`."""
        wanted = 0.0 if held else self._speed_for_setpoint(period_s)
        change = clamped(wanted, self.top_speed) - self.speed
        most = period_s * (self.deceleration if change * self.speed < 0 else self.acceleration)
        self.speed += clamped(change, most)

    def _speed_for_setpoint(self, period_s: float) -> float:
        if self.goal is None:
            return self.wanted_speed
        remaining = self.goal - self.position
        braking = math.sqrt(self.deceleration * abs(remaining))
        return math.copysign(min(braking, abs(remaining) / period_s), remaining)


_STRAIGHT: dict[int, Callable[[Channel, float], None]] = {
    Command.VEL: Channel.run_at,
    Command.MOVE: Channel.go_by,
    Command.SETV: Channel.set_top_speed,
    Command.SETA: Channel.set_ramp,
}
_TURNING: dict[int, Callable[[Channel, float], None]] = {
    Command.RVEL: Channel.run_at,
    Command.DHEAD: Channel.go_by,
    Command.SETRV: Channel.set_top_speed,
    Command.SETRA: Channel.set_ramp,
}


@dataclass
class Wheel:
    """A wheel that strains for half a second stalls, rests, and tries again by itself."""

    speed_mm_per_s: float = 0.0
    strained_s: float = 0.0

    @property
    def stalled(self) -> bool:
        return self.strained_s >= STALL_AFTER_S

    def measure(self, made_mm_per_s: float, wanted_mm_per_s: float, period_s: float) -> None:
        self.speed_mm_per_s = made_mm_per_s
        blocked = abs(made_mm_per_s) < min(STALL_BELOW_MM_PER_S, abs(wanted_mm_per_s) / 4)
        rested = self.strained_s >= STALL_AFTER_S + STALL_REST_S
        if (blocked or self.stalled) and wanted_mm_per_s and not rested:
            self.strained_s += period_s
        else:
            self.strained_s = 0.0


class Motors:
    """Drives a simulated base. Setpoints outlast a stall, the watchdog and ENABLE 0."""

    def __init__(self, device: Base, turn_rad_per_m: float) -> None:
        self._device = device
        self._wheel_mm_per_deg = math.radians(MM_PER_M / turn_rad_per_m)
        self._odometry = device.odometry()
        self.left, self.right = Wheel(), Wheel()
        self.reset()

    def reset(self) -> None:
        """Go back to the stored settings, with no setpoint and the odometry at zero."""
        self.straight = Channel(top_speed=750, acceleration=300, deceleration=300)
        self.turning = Channel(top_speed=100, acceleration=100, deceleration=100)
        self.x_mm = self.y_mm = 0.0

    def obey(self, number: int, argument: int) -> None:
        """Carry out a command, if it is one that concerns motion."""
        if number == Command.STOP:
            self.straight.run_at(0)
            self.turning.run_at(0)
        elif number == Command.HEAD:
            self.turning.go_by(math.remainder(argument - self.turning.position, 360))
        elif number in _STRAIGHT:
            _STRAIGHT[number](self.straight, argument)
        elif number in _TURNING:
            _TURNING[number](self.turning, argument)

    def stall(self) -> None:
        """Stall both wheels at once."""
        for wheel in (self.left, self.right):
            wheel.strained_s = max(wheel.strained_s, STALL_AFTER_S)

    def tick(self, powered: bool, held: bool) -> None:
        """Run for one period of the device."""
        period_s = self._device.period_s
        for channel in (self.straight, self.turning):
            if powered:
                channel.ramp(period_s, held)
            else:
                channel.speed = 0.0
        wanted_left, wanted_right = self._at_wheels(self.straight.speed, self.turning.speed)
        self._drive(
            0.0 if self.left.stalled else wanted_left, 0.0 if self.right.stalled else wanted_right
        )
        left_mm, right_mm = self._at_wheels(*self._reckon())
        self.left.measure(left_mm / period_s, wanted_left, period_s)
        self.right.measure(right_mm / period_s, wanted_right, period_s)

    def _at_wheels(self, ahead_mm: float, turn_deg: float) -> tuple[float, float]:
        turn_mm = turn_deg * self._wheel_mm_per_deg
        return ahead_mm - turn_mm, ahead_mm + turn_mm

    def _drive(self, left_mm_per_s: float, right_mm_per_s: float) -> None:
        turn_deg_per_s = (right_mm_per_s - left_mm_per_s) / 2 / self._wheel_mm_per_deg
        speed_mm_per_s = (left_mm_per_s + right_mm_per_s) / 2
        self._device.drive(speed_mm_per_s / MM_PER_M, math.radians(turn_deg_per_s))

    def _reckon(self) -> tuple[float, float]:
        """Add the device's last period to the pose. Return its millimetres and degrees."""
        before, self._odometry = self._odometry, self._device.odometry()
        made_mm = (self._odometry.travel_m - before.travel_m) * MM_PER_M
        turned_deg = math.degrees(self._odometry.heading_rad - before.heading_rad)
        along_rad = math.radians(self.turning.position + turned_deg / 2)
        self.x_mm += made_mm * math.cos(along_rad)
        self.y_mm += made_mm * math.sin(along_rad)
        self.straight.position += made_mm
        self.turning.position += turned_deg
        return made_mm, turned_deg
