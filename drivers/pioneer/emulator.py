"""A Pioneer's firmware as its manuals describe it, in front of any simulated base."""

from enum import IntEnum

import numpy as np

from trundle.drivers.counters import wrapped
from trundle.drivers.emulation.ticking import Ticking
from trundle.drivers.pioneer import protocol
from trundle.drivers.pioneer.framing import FrameDecoder, frame
from trundle.drivers.pioneer.models import MODELS, SONAR_REACH_M
from trundle.drivers.pioneer.motors import Motors
from trundle.drivers.pioneer.protocol import HEADING_UNITS, MM_PER_M, Command, Config, Sip
from trundle.drivers.pioneer.settings import BAUD_RATES, PioneerSettings
from trundle.robot.pusher import Base, Body
from trundle.robot.pusher.reading import SONARS

EMULATOR_PERIOD_S = 0.02
TICKS_PER_SONAR = round(0.04 / EMULATOR_PERIOD_S)
TICKS_PER_SIP = round(protocol.SIP_PERIOD_S / EMULATOR_PERIOD_S)

NAME = "Trundle"
NO_ECHO_M = SONAR_REACH_M + 0.001  # Still out of reach once it is rounded to any model's units.
CENTRE_BUMPER = 1 << protocol.BUMPER_SEGMENTS // 2
FRONT_BUMPSTALL = 1
SERVO_PULSE_US = 1500


class Session(IntEnum):
    """The first three are numbered as the SYNC command that they wait for."""

    AWAITING_SYNC0 = 0
    AWAITING_SYNC1 = 1
    AWAITING_SYNC2 = 2
    SYNCHRONISED = 3
    OPEN = 4


class PioneerEmulator(Ticking):
    """An `Emulator`. Tests may read any public attribute, and set those in the first group."""

    def __init__(self, device: Base, settings: PioneerSettings) -> None:
        super().__init__(device, EMULATOR_PERIOD_S)
        self.model = MODELS[settings.emulator.model]
        self.baud = settings.baud or BAUD_RATES[0]
        self.faults = settings.emulator.faults()
        self.dead_sonars: set[int] = set()
        self.battery_v = 13.0
        self.stop_button = False
        self.bumpers_inverted = False
        self.reports_flags = self.model.name != "p2dx"  # That one stands for early P2OS.

        self.session = Session.AWAITING_SYNC0
        self.motors = Motors(device, self.model.turn_rad_per_m)
        self.motors_enabled = False

        self._has_bumpers = settings.emulator.bumpers
        self._decoder = FrameDecoder()
        self._fed_s = 0.0
        self._close()

    def receive(self, data: bytes) -> None:
        for payload in self._decoder.feed(data):
            self._fed_s = self._now_s
            number, argument = protocol.decode_command(payload)
            if self.session < Session.SYNCHRONISED:
                self._synchronise(number)
            elif self.session == Session.OPEN or number in (Command.OPEN, Command.CLOSE):
                self._obey(number, argument)

    def reboot(self) -> None:
        self._decoder = FrameDecoder()
        self._close()

    def _synchronise(self, number: int) -> None:
        if number not in (Command.SYNC0, self.session):
            self.session = Session.AWAITING_SYNC0
            return
        self.session = Session(number + 1)
        if number == Command.SYNC2:
            self._reply(protocol.encode_identity(NAME, self.model.name))
        else:
            self._reply(protocol.encode_command(Command(number)))

    def _obey(self, number: int, argument: int) -> None:
        match number:
            case Command.OPEN:
                self.session = Session.OPEN
            case Command.CLOSE:
                self._close()
            case Command.ENABLE:
                self._switch_motors(bool(argument) and not self.stop_button)
            case Command.SONAR:
                self._sonars_on = bool(argument & 1)
            case Command.BUMPSTALL:
                self._bumpstall = bool(argument & FRONT_BUMPSTALL)
            case Command.CONFIG:
                self._send_config()
            case _:
                self.motors.obey(number, argument)

    def _close(self) -> None:
        self.session = Session.AWAITING_SYNC0
        self._switch_motors(False)
        self.motors.reset()
        self._bumpstall = not self.model.p2os
        self._sonars_on = True
        self._ranges: list[tuple[int, int]] = []
        self._touching = False

    def _switch_motors(self, on: bool) -> None:
        if on != self.motors_enabled:
            self.motors_enabled = on
            self._power(on)

    def _tick(self) -> None:
        if self.stop_button:
            self._switch_motors(False)
        if self._bumpstall and self._touching and self.motors.straight.speed > 0:
            self.motors.stall()
        starved = self._now_s - self._fed_s > protocol.WATCHDOG_S
        self.motors.tick(powered=self.motors_enabled, held=starved)
        if self.session == Session.OPEN:
            if self._ticks % TICKS_PER_SONAR == 0 and (self._sonars_on or self._has_bumpers):
                self._sense(sonar=self._ticks // TICKS_PER_SONAR % SONARS)
            if self._ticks % TICKS_PER_SIP == 0:
                self._reply(protocol.encode_sip(self._sip()))
                self._ranges = []

    def _sense(self, sonar: int) -> None:
        range_m, bumper = self._device.echo(sonar)
        self._touching = self._has_bumpers and bumper
        if self._sonars_on and sonar not in self.dead_sonars:
            range_m = min(range_m, NO_ECHO_M)
            self._ranges.append((sonar, round(range_m / self.model.range_unit_m)))

    def _sip(self) -> Sip:
        motors = self.motors
        left, right = round(motors.left.speed_mm_per_s), round(motors.right.speed_mm_per_s)
        unit_mm = self.model.distance_unit_m * MM_PER_M
        positions = protocol.POSITION_UNITS if self.model.p2os else 1 << 16
        setpoint_deg = (
            motors.turning.position if motors.turning.goal is None else motors.turning.goal
        )
        flags = (
            protocol.MOTORS_FLAG * self.motors_enabled
            | protocol.FRONT_SONARS_FLAG * self._sonars_on
            | protocol.STOP_BUTTON_FLAG * self.stop_button
        )
        pressed = CENTRE_BUMPER * self._touching
        return Sip(
            moving=bool(left or right),
            x=round(motors.x_mm / unit_mm) % positions,
            y=round(motors.y_mm / unit_mm) % positions,
            heading=_heading_units(motors.turning.position),
            left_mm_per_s=left,
            right_mm_per_s=right,
            battery_dv=round(self.battery_v * 10),
            left_stalled=motors.left.stalled,
            right_stalled=motors.right.stalled,
            front_bumpers=pressed ^ protocol.ALL_BUMPERS * self.bumpers_inverted,
            heading_setpoint=_heading_units(setpoint_deg),
            flags=flags if self.reports_flags else SERVO_PULSE_US,
            sonars=tuple(self._ranges),
        )

    def _send_config(self) -> None:
        segments = None if self.model.p2os else protocol.BUMPER_SEGMENTS * self._has_bumpers
        self._reply(protocol.encode_config(NAME, self.model.name, Config(segments)))

    def _reply(self, payload: bytes) -> None:
        self._send(frame(payload))


def emulate(
    device: Base, body: Body, settings: PioneerSettings, rng: np.random.Generator
) -> PioneerEmulator:
    """Put a Pioneer's firmware in front of `device`, which stays the caller's to close."""
    return PioneerEmulator(device, settings)


def _heading_units(heading_deg: float) -> int:
    return wrapped(round(heading_deg / 360 * HEADING_UNITS), HEADING_UNITS)
