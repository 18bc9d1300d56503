"""Slows a simulation down while somebody watches. It changes only how the run is sliced."""

import math
import time

from trundle.launch.view.messages import SPEEDS

TICK_S = 0.02
LONGEST_GAP_S = 0.2  # Time in a pause, or between two runs, earns no steps.
LEAST_FIRST_RATE_HZ = 4.0
DOUBLING_S = 2.0
FULL_SPEED_AFTER_S = 30.0  # So a page left open cannot keep a run from ending.


class Pace:
    def __init__(self) -> None:
        self._watched_s = 0.0
        self._credit = 0.0  # In decisions.
        self._earned_at_s = time.monotonic()

    def allows(self, steps: int, speed: str, decision_s: float) -> int:
        """Return how many of the steps to take now, after waiting one tick at most."""
        rate_hz = self._rate_hz(speed, decision_s)
        if rate_hz == math.inf:
            return steps
        self._credit = min(self._credit, 1 + LONGEST_GAP_S * rate_hz)  # The speed may have dropped.
        if self._credit < 1:
            time.sleep(TICK_S)
            now_s = time.monotonic()
            gap_s, self._earned_at_s = min(now_s - self._earned_at_s, LONGEST_GAP_S), now_s
            self._watched_s += gap_s
            self._credit += gap_s * rate_hz
        steps = min(steps, int(self._credit))
        self._credit -= steps
        return steps

    def _rate_hz(self, speed: str, decision_s: float) -> float:
        if speed in SPEEDS:
            return SPEEDS[speed] / decision_s
        if self._watched_s > FULL_SPEED_AFTER_S:
            return math.inf
        return max(1 / decision_s, LEAST_FIRST_RATE_HZ) * math.exp2(self._watched_s / DOUBLING_S)
