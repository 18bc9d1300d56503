"""The timekeeping of an emulator whose firmware works in fixed ticks."""

from abc import ABC, abstractmethod

from trundle.drivers.emulation.emulator import Burst


class Ticking(ABC):
    """Calls `_tick` once a period from the first `advance`, and hands over what is in `_outbox`."""

    def __init__(self, period_s: float) -> None:
        self._period_s = period_s
        self._outbox: list[Burst] = []
        self._started_s: float | None = None
        self._now_s = 0.0
        self._ticks = 0

    def advance(self, time_s: float) -> list[Burst]:
        if self._started_s is None:
            self._started_s = time_s
        while (tick_s := self._started_s + (self._ticks + 1) * self._period_s) <= time_s:
            self._now_s = tick_s
            self._ticks += 1
            self._tick()
        self._now_s = time_s
        bursts, self._outbox = self._outbox, []
        return bursts

    @abstractmethod
    def _tick(self) -> None: ...
