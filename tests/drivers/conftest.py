"""A Pioneer on the bench: the real driver, the emulator and an ideal base, on a simulated clock."""

import math
import time

import numpy as np
import pytest

from trundle.drivers.emulation import EmulatedPort
from trundle.drivers.pioneer import EMULATOR_PERIOD_S, PioneerSettings, connect, emulate
from trundle.drivers.pioneer.framing import FrameDecoder, frame
from trundle.drivers.pioneer.protocol import Command, decode_command, decode_sip, encode_command
from trundle.robot import SimulatedClock
from trundle.robot.pusher import Base, Body, Echoes, Odometry, PusherRobot

DX = Body(
    radius_m=0.2125,
    step_m=0.17,
    speed_m_per_s=0.25,
    acceleration_m_per_s2=0.5,
    turn_deg_per_s=60,
    turn_deg_per_s2=140,
    sonars=[{"angle_deg": angle} for angle in (90, 50, 30, 10, -10, -30, -50, -90)],
)


class IdealBase(Base):
    """Does as it is told, until it has driven as far as `wall_m`."""

    period_s = response_s = EMULATOR_PERIOD_S

    def __init__(self):
        self.state = Odometry(0.0, 0.0, 0.0, moving=False)
        self.ranges_m = (math.inf,) * 8
        self.bumper = False
        self.wall_m = math.inf
        self.speed_m_per_s = 0.0

    def drive(self, speed_m_per_s, turn_rad_per_s):
        self.speed_m_per_s = speed_m_per_s
        made_m = min(speed_m_per_s * self.period_s, self.wall_m - self.state.travel_m)
        self.state = self.state.after(self.period_s, made_m, turn_rad_per_s * self.period_s)

    def odometry(self):
        return self.state

    def echoes(self):
        return Echoes(self.state.time_s, self.ranges_m, self.bumper)


class TappedPort(EmulatedPort):
    """Keeps the time, number and argument of every command that the host writes."""

    def __init__(self, emulator, clock, rng=None):
        super().__init__(emulator, clock, rng)
        self.commands = []

    def write(self, data):
        super().write(data)
        for payload in FrameDecoder().feed(data):
            self.commands.append((self._clock.now_s(), *decode_command(payload)))


class Bench:
    def __init__(self, device=None, seed=0, baud=None, trust_bumpers=False, **emulator):
        self.settings = PioneerSettings(baud=baud, trust_bumpers=trust_bumpers, emulator=emulator)
        self.clock = SimulatedClock()
        self.device = device or IdealBase()
        rng = np.random.default_rng(seed)
        self.emulator = emulate(self.device, DX, self.settings, rng)
        self.port = TappedPort(self.emulator, self.clock, rng)
        self._decoder = FrameDecoder()

    def connect(self, **body):
        self.body = DX.model_copy(update=body)
        self.base = connect(self.port, self.body, self.clock, self.settings)
        return self.base

    def armed_robot(self, **body):
        robot = PusherRobot(self.connect(**body), self.body, self.clock)
        robot.arm()
        robot.reset()
        return robot

    def wait(self, duration_s):
        """Let time pass for the emulator too, and leave its packets unread."""
        self.clock.sleep(duration_s)
        self.port.set_baud(self.emulator.baud)

    # The rest talks to the emulator without the driver.

    def send(self, command, argument=None):
        self.port.write(frame(encode_command(command, argument)))
        self.wait(0.015)

    def payloads(self, duration_s):
        self.wait(duration_s)
        return self._decoder.feed(self.port.read())

    def sips(self, duration_s):
        return [sip for sip in map(decode_sip, self.payloads(duration_s)) if sip]

    def open_session(self, enable=True):
        for command in (Command.SYNC0, Command.SYNC1, Command.SYNC2, Command.OPEN):
            self.send(command)
        if enable:
            self.send(Command.ENABLE, 1)
        self.payloads(0.1)


@pytest.fixture
def dx():
    return DX


@pytest.fixture
def make_bench():
    return Bench


@pytest.fixture
def bench():
    return Bench()


@pytest.fixture
def first_read():
    """Wait for a real port's first bytes."""

    def read(port):
        deadline_s = time.monotonic() + 10
        while not (data := port.read()) and time.monotonic() < deadline_s:
            time.sleep(0.001)
        return data

    return read
