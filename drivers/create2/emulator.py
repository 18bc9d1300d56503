"""A Create 2's firmware as its specification describes it, in front of any simulated base."""

import numpy as np

from trundle.drivers.counters import wrapped
from trundle.drivers.create2 import sensors
from trundle.drivers.create2.commands import BAUD, SPEEDS, CommandDecoder, Opcode
from trundle.drivers.create2.lights import TYPICAL_SIGNAL, signal_from
from trundle.drivers.create2.motors import Motors
from trundle.drivers.create2.sensors import FRAME_PERIOD_S, MM_PER_M, TRACK_M, Mode, Packets
from trundle.drivers.create2.settings import Create2Settings
from trundle.drivers.emulation.ticking import Ticking
from trundle.robot.pusher import Base, Body

SLEEP_AFTER_S = 300.0
BANNER = b"bl-start\r\nRoomba by iRobot! (emulated)\r\n"
STRAIGHT = (0x7FFF, -0x8000, 0)  # As the radius of a DRIVE.

_MODE_AFTER: dict[int, Mode] = {
    **dict.fromkeys((Opcode.STOP, Opcode.POWER), Mode.OFF),
    **dict.fromkeys((Opcode.START, Opcode.SPOT, Opcode.CLEAN, Opcode.MAX), Mode.PASSIVE),
    Opcode.SEEK_DOCK: Mode.PASSIVE,
    **dict.fromkeys((Opcode.SAFE, Opcode.CONTROL), Mode.SAFE),
    Opcode.FULL: Mode.FULL,
}


class Create2Emulator(Ticking):
    """An `Emulator`. Tests may read any public attribute, and set those in the first group."""

    baud = BAUD

    def __init__(self, device: Base, settings: Create2Settings) -> None:
        super().__init__(device, FRAME_PERIOD_S)
        self.faults = settings.emulator.faults()
        self.battery_v = 15.5
        self.cliff = self.lifted = self.docked = self.caster_dirty = False
        self.asleep = False  # Clearing it is like pressing Clean.
        self.motors = Motors(device)

        self.mode = Mode.OFF

        self._mode_offset = int(settings.emulator.mode_one_too_high)
        self._decoder = CommandDecoder()
        self._commanded_s = 0.0
        self._stream = b""
        self._streaming = False

    @property
    def motors_enabled(self) -> bool:
        return self.mode >= Mode.SAFE

    def reboot(self) -> None:
        self._enter(Mode.OFF)
        self._decoder = CommandDecoder()
        for wheel in self.motors.wheels:
            wheel.counts = 0.0
        self._send(BANNER)

    def receive(self, data: bytes) -> None:
        if self.asleep:
            return
        for opcode, arguments in self._decoder.feed(data):
            self._commanded_s = self._now_s
            if self.mode != Mode.OFF or opcode in (Opcode.START, Opcode.RESET):
                self._obey(opcode, arguments)

    def _obey(self, opcode: int, data: bytes) -> None:
        match opcode:
            case Opcode.RESET:
                self.reboot()
            case _ if opcode in _MODE_AFTER:
                self._enter(_MODE_AFTER[opcode])
                self.asleep = opcode == Opcode.POWER
            case Opcode.DRIVE_DIRECT if self.motors_enabled:
                self.motors.request(*reversed(SPEEDS.unpack(data)))
            case Opcode.DRIVE if self.motors_enabled:
                self.motors.request(*_on_arc(*SPEEDS.unpack(data)))
            case Opcode.SENSORS:
                self._report(data)
            case Opcode.QUERY_LIST:
                self._report(data[1:])
            case Opcode.STREAM:
                self._stream, self._streaming = data[1:], True
            case Opcode.PAUSE_RESUME:
                self._streaming = bool(data[0])

    def _report(self, packets: bytes) -> None:
        values = self._sense()
        self._send(b"".join(sensors.encode_packet(packet, values) for packet in packets))

    def _enter(self, mode: Mode) -> None:
        was_enabled, self.mode = self.motors_enabled, mode
        if mode == Mode.OFF:
            self._stream = b""
        if self.motors_enabled != was_enabled:
            self.motors.request(0, 0)
            self._power(self.motors_enabled)

    def _tick(self) -> None:
        advancing = sum(wheel.requested_mm_per_s for wheel in self.motors.wheels) > 0
        if self.mode == Mode.SAFE and (self.lifted or self.docked or (self.cliff and advancing)):
            self._enter(Mode.PASSIVE)
        if self.mode == Mode.PASSIVE and self._now_s - self._commanded_s > SLEEP_AFTER_S:
            self._enter(Mode.OFF)
            self.asleep = True
        self.motors.tick()
        if self._stream and self._streaming:
            self._send(sensors.encode_frame(self._stream, self._sense()))

    def _sense(self) -> Packets:
        _, ranges_m, bumper = self._device.echoes()
        signals, motors = list(map(signal_from, ranges_m)), self.motors
        stasis = sensors.PROGRESS_BIT * motors.progressing
        values = {
            sensors.BUMPS_AND_DROPS: (
                sensors.BUMP_BITS * bumper | sensors.WHEEL_DROP_BITS * self.lifted
            ),
            sensors.OVERCURRENTS: sensors.WHEEL_OVERCURRENT_BITS * motors.overloaded,
            sensors.BATTERY_MV: round(self.battery_v * 1000),
            sensors.CHARGERS: sensors.DOCK_BIT * self.docked,
            sensors.MODE: self.mode + self._mode_offset,
            sensors.LIGHT_BITS: sum((s > TYPICAL_SIGNAL) << bit for bit, s in enumerate(signals)),
            sensors.STASIS: sensors.CASTER_DIRTY_BIT if self.caster_dirty else stasis,
            **dict(zip(sensors.LIGHTS, signals, strict=False)),
        }
        for side, wheel in enumerate(motors.wheels):
            for packet, value in (
                (sensors.REQUESTED_MM_PER_S[side], wheel.requested_mm_per_s),
                (sensors.COUNTS[side], int(wheel.counts)),
            ):
                values[packet] = wrapped(value, sensors.COUNTER_UNITS)
        return values


def emulate(
    device: Base, body: Body, settings: Create2Settings, rng: np.random.Generator
) -> Create2Emulator:
    """Put a Create 2's firmware in front of `device`, which stays the caller's to close."""
    return Create2Emulator(device, settings)


def _on_arc(speed_mm_per_s: int, radius_mm: int) -> tuple[int, int]:
    """Return the left and right wheel speeds of a DRIVE command."""
    if radius_mm in STRAIGHT:
        return speed_mm_per_s, speed_mm_per_s
    if abs(radius_mm) == 1:
        return -radius_mm * speed_mm_per_s, radius_mm * speed_mm_per_s
    swing_mm_per_s = round(speed_mm_per_s * TRACK_M * MM_PER_M / 2 / radius_mm)
    return speed_mm_per_s - swing_mm_per_s, speed_mm_per_s + swing_mm_per_s
