"""Notices wheels that spin on the spot, which encoders count as travel."""

import math

from trundle.robot.pusher.body import Body
from trundle.robot.pusher.reading import FORWARD, Reading

UNSEEN_STEPS = 15  # A box that is pushed along a wall changes no range for a while.


class Spinning:
    """Without it, a robot that spins its wheels against a wall is paid for pushing, for ever."""

    def __init__(self, body: Body) -> None:
        self._least_change_m = body.step_m
        self._marks_m: tuple[float, ...] = ()  # The ranges when the robot was last seen to move.
        self._unseen_steps = 0

    def is_stuck(self, reading: Reading) -> bool:
        """Say whether a long push has changed no range. Give it every reading, once."""
        if reading.action == FORWARD and reading.bump and not self._shows_travel(reading):
            self._unseen_steps += 1
        else:
            self._marks_m, self._unseen_steps = reading.ranges_m, 0
        return self._unseen_steps >= UNSEEN_STEPS

    def _shows_travel(self, reading: Reading) -> bool:
        """An echo that comes or goes shows nothing, since it may be a dropout."""
        pairs = zip(reading.ranges_m, self._marks_m, strict=False)
        return any(self._least_change_m < abs(now_m - then_m) < math.inf for now_m, then_m in pairs)
