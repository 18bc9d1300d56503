"""What the robot says: sensor packets, and the frames that stream them every 15 ms.

A frame is `19, count, id, data, id, data, ..., checksum`, and all its bytes add up to zero.
"""

import math
import struct
from collections.abc import Mapping, Sequence
from enum import IntEnum

FRAME_PERIOD_S = 0.015
HEADER = 19

MM_PER_M = 1000
TRACK_M = 0.235
M_PER_COUNT = math.pi * 0.072 / 508.8
COUNTER_UNITS = 1 << 16

BUMPS_AND_DROPS, OVERCURRENTS, BATTERY_MV, CHARGERS, MODE, STASIS = 7, 14, 22, 34, 35, 58
REQUESTED_MM_PER_S = (42, 41)  # Left and right, as in every pair here.
COUNTS = (43, 44)
LIGHT_BITS = 45
LIGHTS = (46, 47, 48, 49, 50, 51)
STREAMED = (
    *(BUMPS_AND_DROPS, OVERCURRENTS, BATTERY_MV, CHARGERS, MODE, STASIS),
    *(*REQUESTED_MM_PER_S, *COUNTS, *LIGHTS),
)

BUMP_BITS, WHEEL_DROP_BITS = 0b0011, 0b1100
WHEEL_OVERCURRENT_BITS = 0b1_1000
PROGRESS_BIT, CASTER_DIRTY_BIT = 0b01, 0b10
DOCK_BIT = 0b10
BRIGHTEST = 4095

# The `struct` code of each packet, from 7 to 58.
_CODES = dict(enumerate("BBBBBBBBBBBBhhBHhbHHHHHHHBHBBBBBhhhhhhBHHHHHHBBhhhhB", start=7))
_GROUPS = {0: (7, 26), 1: (7, 16), 2: (17, 20), 3: (21, 26), 4: (27, 34), 5: (35, 42), 6: (7, 42)}
_GROUPS |= {100: (7, 58), 101: (43, 58), 106: (46, 51), 107: (54, 58)}

Packets = Mapping[int, int]  # Values by packet id.


class Mode(IntEnum):
    OFF = 0
    PASSIVE = 1  # Senses, and ignores drive commands.
    SAFE = 2  # Drives, and falls back to PASSIVE at a cliff, a wheel drop or a charger.
    FULL = 3


def encode_packet(packet: int, values: Packets) -> bytes:
    """Return the bare data of a packet or a group. A value that is not given is zero."""
    if packet in _GROUPS:
        first, last = _GROUPS[packet]
        return b"".join(encode_packet(member, values) for member in range(first, last + 1))
    return struct.pack(">" + _CODES[packet], values.get(packet, 0)) if packet in _CODES else b""


def encode_frame(packets: Sequence[int], values: Packets) -> bytes:
    body = b"".join(bytes([packet]) + encode_packet(packet, values) for packet in packets)
    start = bytes([HEADER, len(body) & 0xFF]) + body
    return start + bytes([-sum(start) & 0xFF])


class FrameDecoder:
    """Recovers the frames of one list of packets from a noisy stream, however it is chunked.

    The checksum alone would pass one piece of noise in 256, so the count and the ids must fit too.
    """

    def __init__(self, packets: tuple[int, ...] = STREAMED) -> None:
        self._packets = packets
        self._body = struct.Struct(">" + "".join("B" + _CODES[packet] for packet in packets))
        self._size = self._body.size + 3
        self._in_step = True
        self.pending = b""  # Always less than a frame.
        self.frames = 0
        self.bad_frames = 0  # A run of damaged bytes counts once.

    def feed(self, chunk: bytes) -> list[Packets]:
        """Return the frames that `chunk` completes."""
        data, at, frames = self.pending + chunk, 0, []
        while at + self._size <= len(data):
            frame = self._decoded(data[at : at + self._size])
            if frame:
                frames.append(frame)
            self.bad_frames += self._in_step and not frame
            self._in_step = bool(frame)
            at += self._size if frame else 1  # A good frame may start inside a bad one.
        self.pending = data[at:]
        self.frames += len(frames)
        return frames

    def _decoded(self, frame: bytes) -> Packets | None:
        if frame[0] != HEADER or frame[1] != self._body.size or sum(frame) & 0xFF:
            return None
        fields = self._body.unpack(frame[2:-1])
        if fields[::2] != self._packets:
            return None
        return dict(zip(self._packets, fields[1::2], strict=True))
