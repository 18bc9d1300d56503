"""One HC-SR04's results, turned into a range that can be trusted. No I/O."""

import math
from collections import deque
from typing import NamedTuple

from trundle.drivers.arduino.protocol import SONAR_SLOT_MS, Ping, Status

ECHO_US_PER_M = 2e6 / 343  # There and back, in air at 20 degrees.
AGREEMENT_M = 0.05
HYSTERESIS_M = 0.01


class Range(NamedTuple):
    range_m: float  # Infinite where no echo came.
    taken_after_s: float


class Sonar:
    """Believes a range that agrees with the one before, or else the median of the last three.

    So a lone spike, such as a neighbour's echo, is never shown, and a steady range costs no wait.
    """

    def __init__(self, reach_m: float, first: Ping) -> None:
        self.believed = Range(math.inf, -math.inf)
        self._reach_m = reach_m
        self._counter = first.counter
        self._recent: deque[Range] = deque(maxlen=3)

    def add(self, ping: Ping, looked_s: float) -> bool:
        """Take in a result, and say whether it is new and usable. `looked_s` is the last call."""
        is_new, self._counter = ping.counter != self._counter, ping.counter
        if not is_new or ping.status not in (Status.VALID, Status.NO_ECHO):
            return False
        range_m = ping.echo_us / ECHO_US_PER_M
        if ping.status == Status.NO_ECHO or range_m > self._reach_m:
            range_m = math.inf
        recent = self._recent
        recent.append(Range(range_m, looked_s - SONAR_SLOT_MS / 1000))
        if len(recent) > 1 and _within(AGREEMENT_M, range_m, recent[-2].range_m):
            self._believe(recent[-1])
        elif len(recent) == 3:
            median_m = sorted(each.range_m for each in recent)[1]
            self._believe(max(each for each in recent if each.range_m == median_m))
        return True

    def _believe(self, new: Range) -> None:
        """Keep the old range if it is close, so that noise at a gate's edge cannot flicker it."""
        old_m = self.believed.range_m
        steady = _within(HYSTERESIS_M, old_m, new.range_m)
        self.believed = new._replace(range_m=old_m) if steady else new


def _within(gap_m: float, first_m: float, second_m: float) -> bool:
    return math.isclose(first_m, second_m, abs_tol=gap_m)  # Two infinities are close.
