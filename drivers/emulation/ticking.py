"""An emulator whose firmware drives a simulated base in fixed ticks."""

import math
from abc import ABC, abstractmethod

from trundle.drivers.emulation.emulator import Burst
from trundle.robot.pusher import Base


class Ticking(ABC):
    """Calls `_tick` once a period from the first `advance`, and hands over what it `_send`s."""

    def __init__(self, device: Base, period_s: float) -> None:
        if device.period_s != period_s:
            raise ValueError(
                f"the device steps by {device.period_s:g} s. Build it with period_s={period_s:g}."
            )
        self.motors_switched_s = -math.inf  # On the port's clock.
        self._device = device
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

    def _send(self, data: bytes) -> None:
        if data:
            self._outbox.append(Burst(self._now_s, data))

    def _power(self, on: bool) -> None:
        self.motors_switched_s = self._now_s
        if on:
            self._device.enable()
        else:
            self._device.disable()

    @abstractmethod
    def _tick(self) -> None: ...
