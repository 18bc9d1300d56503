"""Notices wheels that spin on the spot, which encoders count as travel."""

import math

from trundle.robot.pusher.body import Body
from trundle.robot.pusher.reading import FORWARD, NO_MOVE, SONARS, Reading

# A true push changes no range either, along a wall or with only the box in reach. So this is
# longer than any such push in the shipped rooms.
MOST_UNSEEN_M = 5.0


class Spinning:
    """Without it, a robot that spins its wheels against a wall is paid for pushing, for ever."""

    def __init__(self, body: Body) -> None:
        self._least_change_m = body.step_m
        self._marks_m = [math.inf] * SONARS  # Each sonar's first echo in the unseen stretch.
        self._unseen_m = 0.0

    def is_stuck(self, reading: Reading) -> bool:
        """Say whether a very long push has changed no range. Give it every reading, once."""
        pushing = reading.bump and reading.action in (FORWARD, NO_MOVE)
        if not pushing or self._shows_travel(reading):
            self._marks_m, self._unseen_m = list(reading.ranges_m), 0.0
            return False
        for slot, range_m in enumerate(reading.ranges_m):
            if self._marks_m[slot] == math.inf:
                self._marks_m[slot] = range_m
        self._unseen_m += reading.travel_m
        return reading.action == FORWARD and self._unseen_m >= MOST_UNSEEN_M

    def _shows_travel(self, reading: Reading) -> bool:
        """An echo that comes or goes shows nothing, since it may be a dropout."""
        pairs = zip(reading.ranges_m, self._marks_m, strict=True)
        return any(self._least_change_m < abs(now_m - then_m) < math.inf for now_m, then_m in pairs)
