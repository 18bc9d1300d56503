"""The messages of docs/arduino-protocol.md, in the units of the wire. No I/O.

A decoder returns None for a payload that is not of its kind, or has the wrong length.
"""

import struct
from enum import IntEnum
from typing import NamedTuple

VERSION = 1
BAUD = 115200
US_PER_S = 1_000_000

STOP_MS = 80
STALE_US = 100_000
FULL_DUTY = 255
PUSHER_DUTY_RISE = 64  # In one DRIVE.
SHORTEST_PULSE_US, LONGEST_PULSE_US = 500, 2500
DEBOUNCE_MS = 5
SONAR_SLOT_MS = 33
ECHO_DEADLINE_MS = 30
NAME_BYTES = 10
OFF = (0, 0)  # Both outputs.

U8, U16, U32 = 1 << 8, 1 << 16, 1 << 32  # Where counters wrap.

_INFO_KIND, _SAMPLE_KIND = 0x81, 0x82
_COMMAND = struct.Struct("<BHHIhh")
_INFO = struct.Struct(f"<BBHBBBBBB{NAME_BYTES}s")
_SAMPLE = struct.Struct("<BBHIBHhhHHBBBB")
_PING = struct.Struct("<BBH")


class Rig(IntEnum):
    PUSHER = 1
    STUMPY = 2
    CARTPOLE = 3


SAMPLE_PERIOD_MS = {Rig.PUSHER: 20, Rig.STUMPY: 20, Rig.CARTPOLE: 5}


class Kind(IntEnum):
    HELLO = 1
    ARM = 2
    DRIVE = 3
    DISARM = 4


class State(IntEnum):
    DISARMED = 0
    ARMED = 1
    EXPIRED = 2


class Status(IntEnum):
    NONE = 0
    VALID = 1
    NO_ECHO = 2
    FAILED = 3


class Command(NamedTuple):
    kind: int
    sequence: int
    session: int
    seen_us: int = 0
    outputs: tuple[int, int] = (0, 0)


class Info(NamedTuple):
    """What a sketch was built for."""

    rig: int
    sonars: int
    encoders: int
    switches: int
    stop_ms: int
    max_duty: int
    name: str


class Ping(NamedTuple):
    """One sonar's latest result."""

    status: int = Status.NONE
    counter: int = 0
    echo_us: int = 0


class Sample(NamedTuple):
    sequence: int = 0
    session: int = 0
    time_us: int = 0
    state: int = State.DISARMED
    applied: int = 0
    outputs: tuple[int, int] = (0, 0)
    counts: tuple[int, int] = (0, 0)
    switches: int = 0
    presses: int = 0
    bad_frames: int = 0
    refused: int = 0
    pings: tuple[Ping, ...] = ()


def encode_command(command: Command) -> bytes:
    return _COMMAND.pack(*command[:-1], *command.outputs)


def decode_command(payload: bytes) -> Command | None:
    if len(payload) != _COMMAND.size or not Kind.HELLO <= payload[0] <= Kind.DISARM:
        return None
    kind, sequence, session, seen_us, first, second = _COMMAND.unpack(payload)
    return Command(kind, sequence, session, seen_us, (first, second))


def encode_info(info: Info, session: int, version: int = VERSION) -> bytes:
    return _INFO.pack(_INFO_KIND, version, session, *info[:-1], info.name.encode("ascii"))


def decode_version(payload: bytes) -> int | None:
    """Return the version that an INFO names. The rest of it may differ between versions."""
    return payload[1] if len(payload) > 1 and payload[0] == _INFO_KIND else None


def decode_info(payload: bytes) -> tuple[Info, int] | None:
    """Return an INFO of this version, and the session that it answers."""
    if decode_version(payload) != VERSION or len(payload) != _INFO.size:
        return None
    _, _, session, *numbers, name = _INFO.unpack(payload)
    return Info._make([*numbers, name.rstrip(b"\0").decode("ascii", "replace")]), session


def encode_sample(sample: Sample) -> bytes:
    fixed = _SAMPLE.pack(_SAMPLE_KIND, *sample[:5], *sample.outputs, *sample.counts, *sample[7:-1])
    return fixed + b"".join(_PING.pack(*ping) for ping in sample.pings)


def decode_sample(payload: bytes) -> Sample | None:
    rest_bytes = len(payload) - _SAMPLE.size
    if rest_bytes < 0 or rest_bytes % _PING.size or payload[0] != _SAMPLE_KIND:
        return None
    fields = _SAMPLE.unpack_from(payload)
    pings = tuple(map(Ping._make, _PING.iter_unpack(payload[_SAMPLE.size :])))
    return Sample._make((*fields[1:6], fields[6:8], fields[8:10], *fields[10:], pings))
