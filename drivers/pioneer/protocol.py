"""The payloads of the Pioneer's protocol, as its operations manuals give them. No I/O.

A decoder returns None for a payload that is not of its kind, or is cut short.
"""

import math
import struct
from enum import IntEnum
from typing import NamedTuple

from trundle.robot.errors import RobotFault

SIP_PERIOD_S = 0.1
WATCHDOG_S = 2.0
MM_PER_M = 1000
POSITION_UNITS = 1 << 15  # x and y wrap here: P2OS sends only 15 bits.
HEADING_UNITS = 4096  # In one turn.

BUMPER_SEGMENTS = 5  # Bit 0 is the leftmost.
ALL_BUMPERS = (1 << BUMPER_SEGMENTS) - 1

MOTORS_FLAG = 1 << 0
FRONT_SONARS_FLAG = 1 << 1
STOP_BUTTON_FLAG = 1 << 5

_POSITIVE, _NEGATIVE = 0x3B, 0x1B
_LARGEST_ARGUMENT = 0x7FFF
_CONFIG, _SIP_STOPPED, _SIP_MOVING = 0x20, 0x32, 0x33

_COMMAND = struct.Struct("<BBH")
_SIP = struct.Struct("<BHHhhhBBBhHxB")
_SONAR = struct.Struct("<BH")
_SIP_TAIL = bytes(5)  # Gripper and I/O ports.
_CONFIG_TOPS_BYTES = 11  # Top speeds and the like, between the serial number and the name.
_CONFIG_TAIL = struct.Struct("<B4xH5xH33xB")  # Period, front sonars, watchdog, front bumpers.


class Command(IntEnum):
    """Speeds are in mm/s or degrees/s on every model. Left is positive."""

    SYNC0 = 0
    SYNC1 = 1
    SYNC2 = 2
    # Once synchronised, the same three numbers mean something else.
    PULSE = 0
    OPEN = 1
    CLOSE = 2
    ENABLE = 4
    SETA = 5  # A negative argument sets the deceleration.
    SETV = 6
    MOVE = 8
    SETRV = 10
    VEL = 11
    HEAD = 12
    DHEAD = 13
    CONFIG = 18
    RVEL = 21
    SETRA = 23  # Like SETA.
    SONAR = 28
    STOP = 29
    BUMPSTALL = 44


class Sip(NamedTuple):
    """A status packet, in the units of the wire."""

    moving: bool = False
    x: int = 0
    y: int = 0
    heading: int = 0
    left_mm_per_s: int = 0
    right_mm_per_s: int = 0
    battery_dv: int = 0
    left_stalled: bool = False
    right_stalled: bool = False
    front_bumpers: int = 0
    heading_setpoint: int = 0
    flags: int = 0  # Early P2OS puts a servo's pulse width here.
    sonars: tuple[tuple[int, int], ...] = ()  # Index and range of those fired since the last.


class Config(NamedTuple):
    """The part of the reply to CONFIG that the driver needs."""

    front_bumpers: int | None  # Segments; None where old firmware ends the packet before them.


def encode_command(command: Command, argument: float | None = None) -> bytes:
    """Round the argument, and send it as a sign and a magnitude."""
    if argument is None:
        return bytes([command])
    if not (math.isfinite(argument) and abs(round(argument)) <= _LARGEST_ARGUMENT):
        raise RobotFault(
            f"{argument} does not fit a {command.name} command. Check the code that computed it."
        )
    value = round(argument)
    return _COMMAND.pack(command, _NEGATIVE if value < 0 else _POSITIVE, abs(value))


def decode_command(payload: bytes) -> tuple[int, int]:
    """Return a command's number and its integer argument, which is 0 if it has none."""
    if len(payload) != _COMMAND.size:
        return payload[0], 0
    number, sign, magnitude = _COMMAND.unpack(payload)
    return number, -magnitude if sign == _NEGATIVE else magnitude


def encode_identity(name: str, subclass: str) -> bytes:
    return bytes([Command.SYNC2]) + _strings(name, "Pioneer", subclass)


def decode_subclass(payload: bytes) -> str | None:
    """Return the model's name from the reply to SYNC2."""
    strings = payload[1:].split(b"\0")
    if payload[0] != Command.SYNC2 or len(strings) < 4:
        return None
    return strings[2].decode("ascii", "replace").lower()


def encode_sip(sip: Sip) -> bytes:
    fixed = _SIP.pack(
        _SIP_MOVING if sip.moving else _SIP_STOPPED,
        sip.x,
        sip.y,
        sip.heading,
        sip.left_mm_per_s,
        sip.right_mm_per_s,
        sip.battery_dv,
        sip.left_stalled,
        sip.right_stalled | sip.front_bumpers << 1,
        sip.heading_setpoint,
        sip.flags,
        len(sip.sonars),
    )
    return fixed + b"".join(_SONAR.pack(*sonar) for sonar in sip.sonars) + _SIP_TAIL


def decode_sip(payload: bytes) -> Sip | None:
    """Read as far as the sonars. What follows them differs with the firmware."""
    if payload[0] not in (_SIP_STOPPED, _SIP_MOVING) or len(payload) < _SIP.size:
        return None
    kind, x, y, heading, left, right, battery, rear, front, setpoint, flags, count = (
        _SIP.unpack_from(payload)
    )
    end = _SIP.size + count * _SONAR.size
    if len(payload) < end:
        return None
    return Sip(
        moving=kind == _SIP_MOVING,
        x=x,
        y=y,
        heading=heading,
        left_mm_per_s=left,
        right_mm_per_s=right,
        battery_dv=battery,
        left_stalled=bool(rear & 1),
        right_stalled=bool(front & 1),
        front_bumpers=front >> 1 & ALL_BUMPERS,
        heading_setpoint=setpoint,
        flags=flags,
        sonars=tuple(_SONAR.iter_unpack(payload[_SIP.size : end])),
    )


def encode_config(name: str, subclass: str, config: Config) -> bytes:
    head = bytes([_CONFIG]) + _strings("Pioneer", subclass, "0") + bytes(_CONFIG_TOPS_BYTES)
    period_ms, watchdog_ms = round(SIP_PERIOD_S * 1000), round(WATCHDOG_S * 1000)
    tail = _CONFIG_TAIL.pack(period_ms, True, watchdog_ms, config.front_bumpers or 0)
    return head + _strings(name) + (tail[:-1] if config.front_bumpers is None else tail)


def decode_config(payload: bytes) -> Config | None:
    if payload[0] != _CONFIG:
        return None
    after_serial_number = payload.split(b"\0", 3)[-1]
    _, _, tail = after_serial_number[_CONFIG_TOPS_BYTES:].partition(b"\0")
    return Config(_CONFIG_TAIL.unpack_from(tail)[-1] if len(tail) >= _CONFIG_TAIL.size else None)


def _strings(*strings: str) -> bytes:
    return b"".join(string.encode("ascii") + b"\0" for string in strings)
