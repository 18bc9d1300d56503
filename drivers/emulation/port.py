"""A serial line to an emulator in this process."""

import math
from collections import deque
from collections.abc import Iterator

from trundle.drivers.emulation.emulator import Burst, Emulator
from trundle.drivers.transport import READ_BYTES, wire_time_s
from trundle.robot.clock import Clock
from trundle.robot.errors import LinkLost


class EmulatedPort:
    """A `Port` that runs its emulator up to the clock's time whenever it is used.

    Bytes take their time on the wire, and are lost if the two ends differ in baud rate. As in an
    operating system, a full receive buffer keeps the oldest bytes.
    """

    def __init__(self, emulator: Emulator, clock: Clock) -> None:
        self._emulator = emulator
        self._clock = clock
        self._baud = emulator.baud
        self._to_device = _Wire()
        self._to_host = _Wire()
        self._received = b""
        self._closed = False
        self._catch_up()

    def read(self) -> bytes:
        self._catch_up()
        data, self._received = self._received, b""
        return data

    def write(self, data: bytes) -> None:
        self._catch_up()
        if self._baud == self._emulator.baud and not self._emulator.faults.deaf:
            self._to_device.send(Burst(self._clock.now_s(), data), self._baud)

    def discard_unsent(self) -> None:
        self._catch_up()
        self._to_device = _Wire()

    def set_baud(self, baud: int) -> None:
        self._catch_up()
        self._baud = baud

    def close(self) -> None:
        if not self._closed:
            self.discard_unsent()
            self._closed = True

    def _catch_up(self) -> None:
        if self._closed:
            raise LinkLost("the emulator's port is closed. Open it again.")
        now_s = self._clock.now_s()
        if not self._emulator.faults.frozen:
            for time_s, data in self._to_device.arrivals(now_s):
                self._advance(time_s)
                self._emulator.receive(data)
            self._advance(now_s)
        for _, data in self._to_host.arrivals(now_s):
            self._received += data[: READ_BYTES - len(self._received)]

    def _advance(self, time_s: float) -> None:
        for burst in self._emulator.advance(time_s):
            if self._baud == self._emulator.baud and not self._emulator.faults.mute:
                self._to_host.send(burst, self._baud)


class _Wire:
    """One direction of the line. A burst arrives whole, with its last byte."""

    def __init__(self) -> None:
        self._in_flight: deque[Burst] = deque()
        self._free_s = -math.inf

    def send(self, burst: Burst, baud: int) -> None:
        self._free_s = max(self._free_s, burst.time_s) + wire_time_s(len(burst.data), baud)
        self._in_flight.append(Burst(self._free_s, burst.data))

    def arrivals(self, until_s: float) -> Iterator[Burst]:
        while self._in_flight and self._in_flight[0].time_s <= until_s:
            yield self._in_flight.popleft()
