"""Monotonic time, real or simulated, and ticks against absolute deadlines."""

import math
import time
from typing import Protocol

from trundle.robot.errors import RobotFault

LATE_TICKS_BEFORE_FAULT = 20


class Clock(Protocol):
    """Only differences between its times mean anything."""

    def now_s(self) -> float: ...

    def sleep(self, duration_s: float) -> None: ...


class RealClock:
    """The machine's monotonic clock. Its processes share it, and the date does not move it."""

    def now_s(self) -> float:
        return time.perf_counter()  # Before Python 3.13, Windows steps `monotonic` by 16 ms.

    def sleep(self, duration_s: float) -> None:
        time.sleep(duration_s)


class SimulatedClock:
    """Time that passes only in `sleep`, and at once."""

    def __init__(self) -> None:
        self._now_s = 0.0

    def now_s(self) -> float:
        return self._now_s

    def sleep(self, duration_s: float) -> None:
        self._now_s += duration_s


class Pacer:
    """Holds a loop to its period. Oversleeping never adds up, and missed ticks are skipped."""

    def __init__(self, clock: Clock, period_s: float) -> None:
        self._clock = clock
        self._period_s = period_s
        self.ticks = 0
        self.overruns = 0
        self.worst_lateness_s = 0.0
        self.restart()

    def restart(self) -> None:
        """Count deadlines from now, so that time spent disarmed is not lateness."""
        self._deadline_s = self._clock.now_s() + self._period_s
        self._late_in_a_row = 0

    def wait(self) -> None:
        """Sleep until the next deadline."""
        self.ticks += 1
        lateness_s = self._clock.now_s() - self._deadline_s
        if lateness_s > 0:
            self._overrun(lateness_s)
            self._deadline_s += math.ceil(lateness_s / self._period_s) * self._period_s
        else:
            self._late_in_a_row = 0
        self._clock.sleep(max(0.0, self._deadline_s - self._clock.now_s()))
        self._deadline_s += self._period_s

    def health(self) -> dict[str, float]:
        return {
            "ticks": self.ticks,
            "overruns": self.overruns,
            "worst_lateness_s": self.worst_lateness_s,
        }

    def _overrun(self, lateness_s: float) -> None:
        self.overruns += 1
        self.worst_lateness_s = max(self.worst_lateness_s, lateness_s)
        self._late_in_a_row += 1
        if self._late_in_a_row >= LATE_TICKS_BEFORE_FAULT:
            raise RobotFault(
                f"the control loop missed its {self._period_s * 1000:g} ms deadline "
                f"{self._late_in_a_row} times in a row. Close other programs, or use a quicker "
                "controller or computer."
            )
