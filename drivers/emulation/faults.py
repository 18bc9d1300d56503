"""The ways in which the line to an emulated device can fail."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import Field

from trundle.robot.settings import Settings


@dataclass
class Faults:
    """Switches that a test may flip at any time. `EmulatedPort` acts on them."""

    drop_share: float = 0.0  # Of the bursts in each direction: lost whole.
    corrupt_share: float = 0.0  # Likewise: one byte is dropped, inserted or changed.
    delay_s: float = 0.0  # Added in each direction.
    jitter_s: float = 0.0  # What the host sends is later still, by up to this.
    deaf: bool = False  # What the host sends is lost.
    mute: bool = False  # What the device sends is lost.
    frozen: bool = False  # The device is not run, and what the host sends queues up for it.
    unplugged: bool = False  # The host's calls fail. The device runs on, from its battery.

    def spoiled(self, data: bytes, rng: np.random.Generator) -> bytes:
        """Return what is left of a burst at the far end, which may be nothing."""
        if not data or (self.drop_share and rng.random() < self.drop_share):
            return b""
        if self.corrupt_share and rng.random() < self.corrupt_share:
            return corrupted(data, rng)
        return data


class LineSettings(Settings):
    """What a launch file can say of any emulator. Each `[serial.emulator]` section extends this."""

    drop_share: float = Field(0, ge=0, le=1)
    """The share of frames that are lost, in each direction."""
    corrupt_share: float = Field(0, ge=0, le=1)
    """The share of frames that have a damaged byte, in each direction."""
    delay_s: float = Field(0, ge=0, le=10)
    """A delay in each direction, on top of `world.delay_s`."""
    robot: dict[str, Any] = Field({})
    """Keys of `[robot]` in which the emulated robot differs."""
    world: dict[str, Any] = Field({})
    """Keys of `[world]` in which the emulated robot differs."""

    def faults(self) -> Faults:
        return Faults(self.drop_share, self.corrupt_share, self.delay_s)


def corrupted(frame: bytes, rng: np.random.Generator) -> bytes:
    """Return `frame` with one byte dropped, inserted or changed in one bit."""
    at = int(rng.integers(len(frame)))
    dropped = b""
    inserted = bytes([rng.integers(256), frame[at]])
    flipped = bytes([frame[at] ^ 1 << int(rng.integers(8))])
    return frame[:at] + (dropped, inserted, flipped)[rng.integers(3)] + frame[at + 1 :]
