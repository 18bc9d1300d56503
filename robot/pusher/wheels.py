"""Steers a base through one move, on its odometry or by the clock, within its limits."""

import math
from collections.abc import Callable
from typing import NamedTuple

from trundle.robot.clock import Pacer
from trundle.robot.errors import RobotFault
from trundle.robot.limits import Limits, limited
from trundle.robot.pusher.base import Base, Odometry
from trundle.robot.pusher.body import Body
from trundle.robot.pusher.steering import STOP_TIMEOUT_S, Axis, Headway, axes

CREEP_WATCH_S = 0.5
CREEP_SHARE = 0.05  # Of the top speed.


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
        body = body.limited_to(limits) if limits else body
        self._straight, self._turning = axes(body, base.period_s, base.response_s)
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
        return self._move(self._straight, _Move(self, self.odometry, 1, 0), distance_m)

    def turn(self, angle_rad: float) -> float:
        """Turn on the spot and stop. Return the radians made."""
        sign = math.copysign(1, angle_rad)
        return sign * self._move(self._turning, _Move(self, self.odometry, 0, sign), abs(angle_rad))

    def stop(self) -> None:
        """Command rest, and wait for it."""
        if not self._straight.stop(_Move(self, self.odometry, 1, 0)) and not self._only_creeps():
            raise RobotFault(
                f"the wheels still turn {STOP_TIMEOUT_S:g} s after a stop. "
                "Switch the robot off, and check its motors and encoders."
            )

    def _only_creeps(self) -> bool:
        """Braked wheels give way slowly where the robot presses on something springy."""
        start, ticks = self.odometry, math.ceil(CREEP_WATCH_S / self._base.period_s)
        for _ in range(ticks):
            self.tick()
        share_s = CREEP_SHARE * ticks * self._base.period_s
        return (
            abs(self.odometry.travel_m - start.travel_m) < self._straight.top_speed * share_s
            and abs(self.odometry.heading_rad - start.heading_rad)
            < self._turning.top_speed * share_s
        )

    def _move(self, axis: Axis, move: "_Move", goal: float) -> float:
        axis.steer(move, goal)
        self.stop()
        return move.made()


class _Move(NamedTuple):
    """A `Motion` of the wheels."""

    wheels: Wheels
    start: Odometry
    ahead: float  # Its direction: 1 and 0, or 0 and 1 or -1.
    left: float

    def tick(self, speed: float) -> Headway:
        self.wheels.tick(self.ahead * speed, self.left * speed)
        now = self.wheels.odometry
        return Headway(self.made(), now.moving, now.stalled, now.interrupted)

    def made(self) -> float:
        now, start = self.wheels.odometry, self.start
        if self.ahead:
            return now.travel_m - start.travel_m
        return self.left * (now.heading_rad - start.heading_rad)
