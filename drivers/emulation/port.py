"""A serial line to an emulator in this process."""

import math
from collections import deque
from collections.abc import Iterator

import numpy as np

from trundle.drivers.emulation.emulator import Burst, Emulator
from trundle.drivers.transport import READ_BYTES, wire_time_s
from trundle.robot.clock import Clock
from trundle.robot.errors import LinkLost


class EmulatedPort:
    """A `Port` that runs its emulator up to the clock's time whenever it is used.

    Bytes take their time on the wire, and are lost if the two ends differ in baud rate. As in an
    operating system, a full receive buffer keeps the oldest bytes. `rng` picks the bursts that
    the emulator's `faults` spoil.
    """

    def __init__(
        self, emulator: Emulator, clock: Clock, rng: np.random.Generator | None = None
    ) -> None:
        self._emulator = emulator
        self._clock = clock
        self._rng = rng or np.random.default_rng(0)
        self._baud = emulator.baud
        self._to_device = _Wire()
        self._to_host = _Wire()
        self._received = b""
        self._closed = False
        self.catch_up()

    def read(self) -> bytes:
        self._use()
        data, self._received = self._received, b""
        return data

    def write(self, data: bytes) -> None:
        self._use()
        faults = self._emulator.faults
        if not faults.deaf:
            late_s = faults.jitter_s * self._rng.random() if faults.jitter_s else 0.0
            self._send(self._to_device, Burst(self._clock.now_s(), data), late_s)

    def discard_unsent(self) -> None:
        self._use()
        self._to_device.discard_unsent(self._clock.now_s())

    def set_baud(self, baud: int) -> None:
        self._use()
        self._baud = baud

    def close(self) -> None:
        if not self._closed:
            self.catch_up()
            self._to_device.discard_unsent(self._clock.now_s())
            self._closed = True

    def catch_up(self) -> None:
        """Run the emulator up to now. It lives on when the port is closed or unplugged."""
        now_s, faults = self._clock.now_s(), self._emulator.faults
        if faults.unplugged:
            self._to_device, self._to_host, self._received = _Wire(), _Wire(), b""
        if not faults.frozen:
            for time_s, data in self._to_device.arrivals(now_s):
                self._advance(time_s)
                self._emulator.receive(data)
            self._advance(now_s)
        for _, data in self._to_host.arrivals(now_s):
            self._received += data[: READ_BYTES - len(self._received)]

    def _use(self) -> None:
        if self._closed:
            raise LinkLost("the emulator's port is closed. Open it again.")
        self.catch_up()
        if self._emulator.faults.unplugged:
            raise LinkLost("the emulator's cable is unplugged. Clear faults.unplugged.")

    def _advance(self, time_s: float) -> None:
        faults = self._emulator.faults
        for burst in self._emulator.advance(time_s):
            if not (faults.mute or faults.unplugged):
                self._send(self._to_host, burst)

    def _send(self, wire: "_Wire", burst: Burst, late_s: float = 0.0) -> None:
        faults = self._emulator.faults
        if self._baud == self._emulator.baud and (data := faults.spoiled(burst.data, self._rng)):
            wire.send(Burst(burst.time_s, data), self._baud, faults.delay_s + late_s)


class _Wire:
    """One direction of the line. A burst arrives whole, with its last byte, and in its turn."""

    def __init__(self) -> None:
        self._in_flight: deque[tuple[float, Burst]] = deque()  # When each left, and its arrival.
        self._free_s = self._last_arrival_s = -math.inf

    def send(self, burst: Burst, baud: int, delay_s: float) -> None:
        self._free_s = max(self._free_s, burst.time_s) + wire_time_s(len(burst.data), baud)
        self._last_arrival_s = max(self._last_arrival_s, self._free_s + delay_s)
        self._in_flight.append((self._free_s, Burst(self._last_arrival_s, burst.data)))

    def discard_unsent(self, now_s: float) -> None:
        """Keep only what has left the sender and is still delayed: that is out of its reach."""
        self._in_flight = deque(
            (left_s, burst) for left_s, burst in self._in_flight if left_s <= now_s < burst.time_s
        )
        self._free_s = min(self._free_s, now_s)
        self._last_arrival_s = self._in_flight[-1][1].time_s if self._in_flight else now_s

    def arrivals(self, until_s: float) -> Iterator[Burst]:
        while self._in_flight and self._in_flight[0][1].time_s <= until_s:
            yield self._in_flight.popleft()[1]
