"""Stops a robot that strains against something, before its motors overheat."""

from trundle.robot.errors import RobotFault
from trundle.robot.pusher.base import Odometry
from trundle.robot.pusher.body import Body
from trundle.robot.pusher.reading import FORWARD, Reading

STALL_LIMIT_S = 2.0
MOST_FAILED_ESCAPES = 100  # A learner that explores in a corner can fail 50 times.


class Stalls:
    """A move ends by itself at a stall. This watches free driving, and long runs of such moves."""

    def __init__(self, body: Body, period_s: float) -> None:
        self._body = body
        self._period_s = period_s
        self.forget()

    def forget(self) -> None:
        self._failed_escapes = 0
        self._strained_s = self._expected_m = self._made_m = 0.0

    def check_move(self, reading: Reading) -> None:
        """Only a step forward is an escape, since a round robot can turn in any trap."""
        if reading.stuck:
            self._failed_escapes += 1
        elif reading.action == FORWARD:
            self._failed_escapes = 0
        if self._failed_escapes >= MOST_FAILED_ESCAPES:
            raise RobotFault(
                f"the robot was STUCK {MOST_FAILED_ESCAPES} times without getting away. Free it, "
                "check its wheels and bumper, and let its motors cool before you go on."
            )

    def check_wheels(self, speeds: tuple[float, float], before: Odometry, after: Odometry) -> None:
        """Follow one tick of free driving. To strain is to make under a tenth of the setpoints."""
        made_m, turned_rad = (
            after.travel_m - before.travel_m,
            after.heading_rad - before.heading_rad,
        )
        self._expected_m += self._at_rim(*speeds) * self._period_s
        self._made_m += self._at_rim(made_m, turned_rad)
        straining = any(speeds) and self._made_m < self._expected_m / 10
        self._check(straining, STALL_LIMIT_S, "the wheels have been stalled")

    def check_contact(self, pressing: bool) -> None:
        """Follow one tick of free driving without encoders, where any contact may be a stall."""
        self._check(pressing, self._body.contact_limit_s, "the robot has pressed on something")

    def _at_rim(self, ahead: float, turn: float) -> float:
        return abs(ahead) + abs(turn) * self._body.radius_m

    def _check(self, straining: bool, limit_s: float, what: str) -> None:
        self._strained_s += self._period_s
        if not straining:
            self._strained_s = self._expected_m = self._made_m = 0.0
        elif self._strained_s >= limit_s:
            raise RobotFault(f"{what} for {limit_s:g} s. Arm it again, and drive away from there.")
