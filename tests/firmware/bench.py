"""The real binary with its parts plugged in. It offers what the Python emulator's `Board` does."""

import math
from typing import NamedTuple

import numpy as np

from tests.firmware.chip import Chip
from trundle.drivers.arduino.framing import FrameDecoder
from trundle.drivers.arduino.protocol import (
    BAUD,
    FULL_DUTY,
    SAMPLE_PERIOD_MS,
    Rig,
    Sample,
    State,
    decode_sample,
)
from trundle.drivers.emulation import Burst, Faults
from trundle.drivers.transport import wire_time_s

BYTE_S = wire_time_s(1, BAUD)
QUADRATURE = ((0, 0), (1, 0), (1, 1), (0, 1))  # A leads B.
SERVO_PERIOD_S = 0.02
TOP_EDGES_PER_S = 40_000

# An HC-SR04
TRIGGER_S = 10e-6
BURST_S = 460e-6
GIVE_UP_S = 0.038


class Pins(NamedTuple):
    motors: tuple = ()
    servos: tuple = ()
    encoders: tuple = ()
    switches: tuple = ()
    sonars: tuple = ()


WHEELS = ((5, 4, 7), (6, 8, 9))
PINS = {  # As docs/arduino.md tells people to wire them.
    (Rig.PUSHER, "atmega328p"): Pins(
        motors=WHEELS,
        encoders=((3, 10), (11, 12)),
        switches=(2,),
        sonars=(("A0", "A1"), ("A2", "A3"), ("A4", "A5"), (3, 10), (11, 12)),
    ),
    (Rig.PUSHER, "atmega2560"): Pins(
        motors=WHEELS,
        encoders=((50, 51), (52, 53)),
        switches=(2,),
        sonars=tuple((22 + n, f"A{8 + n}") for n in range(8)),
    ),
    (Rig.STUMPY, "atmega328p"): Pins(servos=(9, 10), encoders=((2, 3),)),
    (Rig.CARTPOLE, "atmega2560"): Pins(
        motors=((5, 4, 7),), encoders=((50, 51), (52, 53)), switches=(11, 12)
    ),
    (Rig.STUMPY, "atmega2560"): Pins(servos=(11, 12), encoders=((50, 51),)),
    (Rig.CARTPOLE, "atmega328p"): Pins(
        motors=((5, 4, 7),), encoders=((2, 3), (8, 9)), switches=(11, 12)
    ),
}


class Pulse(NamedTuple):
    rose_s: float
    width_s: float


class Bench:
    """An `Emulator`. Its `outputs` are read from the chip's pins, and its inputs drive them."""

    baud = BAUD

    def __init__(self, shim, binary, info, start_us=0):
        self.info = info
        self.faults = Faults()
        self.counts = [0, 0]
        self.echoes_us = [math.inf] * info.sonars
        self.dead_sonars = set()

        self.chip = Chip(shim, binary)
        self.pins = PINS[info.rig, binary.board.mcu]
        self.received_s = 0.0  # When the last byte so far reaches the chip.
        self.triggers = [self._record(pin) for pin, _ in self.pins.sonars[: info.sonars]]
        self.servo_pulses = [self._record(pin) for pin in self.pins.servos]
        self._period_s = SAMPLE_PERIOD_MS[info.rig] / 1000
        self._planned = [(0, 0.0)] * info.encoders  # Each one's last edge: its count and time.
        self._started_s = None

        for encoder in range(info.encoders):
            self._set_encoder(encoder, 0)
        for _, echo in self.pins.sonars[: info.sonars]:
            self.chip.drive(echo, 0)
        self.set_switches(0)
        if start_us:
            self.chip.at(0.0009, self.chip.set_micros, start_us)  # Once it has cleared its RAM.

    @property
    def outputs(self):
        duties = [self._duty(*motor) for motor in self.pins.motors]
        widths_us = [self._width_us(pulses) for pulses in self.servo_pulses]
        return (*duties, *widths_us, 0)[:2]

    def set_switches(self, pressed):
        normally_closed = self.info.rig == Rig.CARTPOLE
        for n, pin in enumerate(self.pins.switches[: self.info.switches]):
            self.chip.drive(pin, bool(pressed >> n & 1) == normally_closed)

    def reboot(self):
        self.chip.reset()

    def receive(self, data):
        self.received_s = max(self.received_s, self.chip.now_s)
        for byte in data:
            self.chip.at(self.received_s, self.chip.receive, byte)  # simavr adds the byte's time.
            self.received_s += BYTE_S

    def advance(self, time_s):
        if self._started_s is None:
            self._started_s = time_s
        self._turn_encoders()
        self.chip.run_until(time_s - self._started_s)
        sent, self.chip.sent = self.chip.sent, []
        return [Burst(self._started_s + sent_s, bytes([byte])) for sent_s, byte in sent]

    def _duty(self, pwm, in1, in2):
        direction = self.chip.duty(in1) - self.chip.duty(in2)
        return round(FULL_DUTY * self.chip.duty(pwm) * direction)

    def _width_us(self, pulses):
        pulsing = pulses and self.chip.now_s - pulses[-1].rose_s < 1.2 * SERVO_PERIOD_S
        return round(pulses[-1].width_s * 1e6) if pulsing else 0

    def _record(self, pin):
        pulses, rose_s = [], None

        def on_level(time_s, high):
            nonlocal rose_s
            if not high and rose_s is not None:
                pulses.append(Pulse(rose_s, time_s - rose_s))
                self._answer(pin, pulses[-1])
            rose_s = time_s if high else None

        self.chip.watch(pin, on_level)
        return pulses

    def _answer(self, pin, pulse):
        for sonar, (trigger, echo) in enumerate(self.pins.sonars):
            if pin == trigger and pulse.width_s >= TRIGGER_S and sonar not in self.dead_sonars:
                self._on_ping(sonar)
                rise_s, width_s = self.chip.now_s + BURST_S, self.echoes_us[sonar] / 1e6
                fall_s = rise_s + (width_s if math.isfinite(width_s) else GIVE_UP_S)
                self.chip.at(rise_s, self.chip.drive, echo, 1)
                self.chip.at(fall_s, self.chip.drive, echo, 0)

    def _on_ping(self, sonar):
        """Called before `echoes_us[sonar]` is used."""

    def _turn_encoders(self):
        """Spread the edges that `counts` is ahead by over one sample period, or longer."""
        for encoder, (count, time_s) in enumerate(self._planned):
            edges = self.counts[encoder] - count
            time_s = max(time_s, self.chip.now_s)
            for _ in range(abs(edges)):
                count += 1 if edges > 0 else -1
                time_s += max(self._period_s / (abs(edges) + 1), 1 / TOP_EDGES_PER_S)
                self.chip.at(time_s, self._set_encoder, encoder, count)
            self._planned[encoder] = count, time_s

    def _set_encoder(self, encoder, count):
        for pin, level in zip(self.pins.encoders[encoder], QUADRATURE[count % 4], strict=True):
            self.chip.drive(pin, level)


class RiggedBench(Bench):
    """A bench whose pins go to a simulated rig, through one of the emulator's `Wiring`s.

    The rig moves one sample period behind the pins, so it is a little harder to control than the
    real thing.
    """

    def __init__(self, shim, binary, info, wiring):
        super().__init__(shim, binary, info)
        self._wiring = wiring
        self._decoder = FrameDecoder()
        self._outputs = []
        self._note(Sample())
        self._tick()

    def advance(self, time_s):
        bursts = super().advance(time_s)
        for payload in self._decoder.feed(b"".join(burst.data for burst in bursts)):
            if sample := decode_sample(payload):
                self._note(sample)
        return bursts

    def _note(self, sample):
        """Keep what the cart-pole's simulated operator goes by."""
        self.session, self.switches = sample.session, sample.switches
        self.motors_enabled = sample.state == State.ARMED

    def _on_ping(self, sonar):
        self._wiring.ping(self, sonar)

    def _tick(self, number=0):
        self._outputs.append(self.outputs)
        if len(self._outputs) == SAMPLE_PERIOD_MS[self.info.rig]:
            self._wiring.run(self, np.mean(self._outputs, axis=0).tolist())
            self._outputs = []
            self._turn_encoders()
        self.chip.at((number + 1) / 1000, self._tick, number + 1)
