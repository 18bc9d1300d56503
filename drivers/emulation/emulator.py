"""What every emulated device offers, and the ways in which its line can fail."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np


class Burst(NamedTuple):
    """Bytes that travel together."""

    time_s: float
    data: bytes


@dataclass
class Faults:
    """Switches that a test may flip at any time. `EmulatedPort` acts on them."""

    deaf: bool = False  # What the host sends is lost.
    mute: bool = False  # What the device sends is lost.
    frozen: bool = False  # The device is not run, and what the host sends queues up for it.


class Emulator(Protocol):
    """A device's firmware. It owns no port, clock or thread."""

    baud: int
    faults: Faults

    def receive(self, data: bytes) -> None:
        """Take bytes from the host, at the time last advanced to."""

    def advance(self, time_s: float) -> list[Burst]:
        """Run until `time_s`, and return what was sent since the last call, oldest first.

        The first call switches the device on.
        """


def corrupted(frame: bytes, rng: np.random.Generator) -> bytes:
    """Return `frame` with one byte dropped, inserted or changed in one bit."""
    at = int(rng.integers(len(frame)))
    dropped = b""
    inserted = bytes([rng.integers(256), frame[at]])
    flipped = bytes([frame[at] ^ 1 << int(rng.integers(8))])
    return frame[:at] + (dropped, inserted, flipped)[rng.integers(3)] + frame[at + 1 :]
