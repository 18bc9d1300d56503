"""What the host says in iRobot's Open Interface: an opcode, then its data.

Nothing frames or checks a command. The robot waits for ever for missing data, and takes the next
command as that data.
"""

import struct
from enum import IntEnum

from trundle.drivers.create2.sensors import STREAMED
from trundle.robot.controls import clamped

BAUD = 115200
TOP_MM_PER_S = 500
SPEEDS = struct.Struct(">hh")


class Opcode(IntEnum):
    RESET = 7
    START = 128
    BAUD = 129
    CONTROL = 130  # The same as SAFE.
    SAFE = 131
    FULL = 132
    POWER = 133
    SPOT = 134
    CLEAN = 135
    MAX = 136
    DRIVE = 137
    SONG = 140
    SENSORS = 142
    SEEK_DOCK = 143
    DRIVE_DIRECT = 145
    STREAM = 148
    QUERY_LIST = 149
    PAUSE_RESUME = 150
    STOP = 173


_DATA_BYTES = {129: 1, 137: 4, 138: 1, 139: 3, 141: 1, 142: 1, 144: 3, 145: 4, 146: 4, 150: 1}
_DATA_BYTES |= {162: 2, 163: 4, 164: 4, 165: 1, 167: 15, 168: 3}
_MEDDLING = frozenset(Opcode) - {Opcode.DRIVE_DIRECT}


def drive_direct(left_mm_per_s: int, right_mm_per_s: int) -> bytes:
    return bytes([Opcode.DRIVE_DIRECT]) + SPEEDS.pack(right_mm_per_s, left_mm_per_s)


def stream(packets: tuple[int, ...]) -> bytes:
    return bytes([Opcode.STREAM, len(packets), *packets])


START, SAFE, STOP = (bytes([opcode]) for opcode in (Opcode.START, Opcode.SAFE, Opcode.STOP))
PAUSE_STREAM = bytes([Opcode.PAUSE_RESUME, 0])
# The zeros finish any of our commands that was cut off. Left over, they are no opcode.
STOP_BYTES = bytes(len(stream(STREAMED)) - 1) + drive_direct(0, 0)


def wheel_speed(mm_per_s: float) -> int:
    """Return a speed to send: in range, and with no byte that does harm if taken for an opcode.

    After one lost byte, 135 mm/s would start the robot cleaning. Stepping down past such speeds
    costs at most 10 mm/s, and the robot's own steps are coarser than that.
    """
    speed = round(clamped(mm_per_s, TOP_MM_PER_S))
    while speed & 0xFF in _MEDDLING:
        speed += 1 if speed < 0 else -1
    return speed


class CommandDecoder:
    """Splits bytes into commands as the robot does. An unknown opcode has no data."""

    def __init__(self) -> None:
        self.pending = b""  # Never more than one unfinished command.

    def feed(self, chunk: bytes) -> list[tuple[int, bytes]]:
        """Return the opcode and data of each command that `chunk` completes."""
        data, at, commands = self.pending + chunk, 0, []
        while at < len(data) and (end := at + _length(data[at : at + 3])) <= len(data):
            commands.append((data[at], data[at + 1 : end]))
            at = end
        self.pending = data[at:]
        return commands


def _length(start: bytes) -> int:
    """Return a command's length from its first three bytes, or the least it can be from fewer."""
    opcode, first, second = start.ljust(3, b"\0")
    if opcode in (Opcode.STREAM, Opcode.QUERY_LIST):
        return 2 + first
    if opcode == Opcode.SONG:
        return 3 + 2 * second
    return 1 + _DATA_BYTES.get(opcode, 0)
