"""Steers a base through one move, on its odometry or by the clock, within its limits."""

import math
from collections.abc import Callable
from typing import NamedTuple

from trundle.robot.clock import Pacer
from trundle.robot.errors import RobotFault
from trundle.robot.limits import Limits, limited
from trundle.robot.pusher.base import Base
from trundle.robot.pusher.body import Body

STOP_TIMEOUT_S = 3.0


class Axis(NamedTuple):
    """How the base may move straight (in metres) or turn (in radians)."""

    top_speed: float
    acceleration: float
    tolerance: float

    def speed_for(self, remaining: float, response_s: float) -> float:
        """Return the highest speed from which the base can still stop at the goal."""
        braking = math.sqrt(self.acceleration * remaining)  # At half the rate, for a margin.
        return min(self.top_speed, remaining / response_s, braking)


class Wheels:
    """The only sender of setpoints. `check` runs before each, and raises to end the move."""

    def __init__(
        self, base: Base, body: Body, pacer: Pacer, limits: Limits | None, check: Callable[[], None]
    ) -> None:
        self._base = base
        self._timed = not body.encoders
        self._pacer = pacer
        self._check = check
        self._lowest_battery_v = limits.battery_v if limits else 0.0
        top_m_per_s = min(body.speed_m_per_s, limits.speed_m_per_s if limits else math.inf)
        self._straight = Axis(top_m_per_s, body.acceleration_m_per_s2, 0.05 * body.step_m)
        self._turning = Axis(*map(math.radians, (body.turn_deg_per_s, body.turn_deg_per_s2, 1.5)))
        self.speeds = (0.0, 0.0)
        self.odometry = base.odometry()

    def tick(self, speed_m_per_s: float = 0.0, turn_rad_per_s: float = 0.0) -> None:
        """Drive for one period."""
        self._check()
        period_s, straight, turning = self._base.period_s, self._straight, self._turning
        speed, turn = self.speeds
        self.speeds = (
            limited(speed_m_per_s, speed, straight.top_speed, straight.acceleration * period_s),
            limited(turn_rad_per_s, turn, turning.top_speed, turning.acceleration * period_s),
        )
        self._base.drive(*self.speeds)
        self._pacer.wait()
        before, self.odometry = self.odometry, self._base.odometry()
        if self._timed:
            speed, turn = self.speeds
            self.odometry = self.odometry._replace(
                travel_m=before.travel_m + speed * period_s,
                heading_rad=before.heading_rad + turn * period_s,
            )
        if self.odometry.interrupted:
            self.forget_speeds()

    def forget_speeds(self) -> None:
        """Make the next setpoint rise from rest."""
        self.speeds = (0.0, 0.0)

    def check_battery(self) -> None:
        if self.odometry.battery_v < self._lowest_battery_v:
            raise RobotFault(
                f"the battery is at {self.odometry.battery_v:.1f} V, under limits.battery_v = "
                f"{self._lowest_battery_v:g}. Charge it."
            )

    def forward(self, distance_m: float) -> float:
        """Drive ahead and stop. Return the metres made."""
        start_m = self.odometry.travel_m
        return self._move(
            self._straight, distance_m, self.tick, lambda: self.odometry.travel_m - start_m
        )

    def turn(self, angle_rad: float) -> float:
        """Turn on the spot and stop. Return the radians made."""
        start_rad, sign = self.odometry.heading_rad, math.copysign(1, angle_rad)
        return sign * self._move(
            self._turning,
            abs(angle_rad),
            lambda speed: self.tick(0.0, sign * speed),
            lambda: sign * (self.odometry.heading_rad - start_rad),
        )

    def stop(self) -> None:
        """Command rest, and wait for it."""
        period_s, delay_s = self._base.period_s, self._base.response_s / 2
        for ticks in range(1, math.ceil(STOP_TIMEOUT_S / period_s) + 1):
            self.tick()
            # Until the base's delay has passed, its odometry is from before this call.
            if ticks * period_s >= delay_s and not self.odometry.moving:
                return
        raise RobotFault(
            f"the wheels still turn {STOP_TIMEOUT_S:g} s after a stop. "
            "Switch the robot off, and check its motors and encoders."
        )

    def _move(
        self, axis: Axis, goal: float, drive: Callable[[float], None], made: Callable[[], float]
    ) -> float:
        """Go until the goal is near, or until the base falls far behind its setpoints."""
        period_s, response_s = self._base.period_s, self._base.response_s
        patience_s = response_s + period_s + axis.top_speed / axis.acceleration / 2
        expected, mark, waited_s = 0.0, 0.0, 0.0
        while (remaining := goal - made()) > axis.tolerance:
            # A timed move does not creep up to its goal: on little power, motors do not turn.
            speed = remaining / period_s if self._timed else axis.speed_for(remaining, response_s)
            speed = min(speed, axis.top_speed)
            drive(speed)
            expected, waited_s = expected + speed * period_s, waited_s + period_s
            if self._timed or self.odometry.interrupted or made() - mark >= expected / 10:
                expected, mark, waited_s = 0.0, made(), 0.0
            elif waited_s >= patience_s or self.odometry.stalled:
                break
        self.stop()
        return made()
