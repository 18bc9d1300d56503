"""An Arduino rig on the desk: the real driver and the emulator, on a simulated clock."""

import math

import numpy as np
import pytest

from trundle.drivers.emulation import EmulatedPort
from trundle.launch import Launch
from trundle.launch.config.config import configure
from trundle.robot import SimulatedClock
from trundle.robot.pusher import Base, Echoes, Odometry
from trundle.robot.ranges import typical


class OpenFloor(Base):
    """Does as it is told unless `blocked`, and senses what the test sets."""

    period_s = response_s = 0.02

    def __init__(self, sonars):
        self.state = Odometry(0.0, 0.0, 0.0, moving=False)
        self.ranges_m = [math.inf] * sonars
        self.bumper = self.blocked = False

    def drive(self, speed_m_per_s, turn_rad_per_s):
        free_s = 0.0 if self.blocked else self.period_s
        self.state = self.state.after(
            self.period_s, speed_m_per_s * free_s, turn_rad_per_s * free_s
        )

    def odometry(self):
        return self.state

    def echoes(self):
        return Echoes(self.state.time_s, tuple(self.ranges_m), self.bumper)


class Desk:
    def __init__(self, name="pusher-arduino", settings=None, seed=0):
        self.config = configure(Launch(name, port="emulator", settings=settings or {}))
        _, self.driver, self.serial = self.config.serial
        rig, rng = self.config.rig, np.random.default_rng(seed)
        self.body = rig.body
        self.clock = SimulatedClock()
        if rig.name == "pusher":
            self.truth = OpenFloor(len(self.body.sonars))
        else:
            perfect = type(rig)(typical(rig.body), rig.world_settings())
            self.truth = perfect.stand_in(rng, self.driver.emulator_period_s)
        self.board = self.driver.emulate(self.truth, self.body, self.serial, rng)
        self.port = EmulatedPort(self.board, self.clock, rng)

    def connect(self, port=None):
        self.device = self.driver.connect(port or self.port, self.body, self.clock, self.serial)
        self.robot = self.config.rig.robot(self.device, self.clock, None, None)
        return self.robot

    def armed(self):
        self.connect().arm()
        self.robot.reset()
        return self.robot

    def wait(self, duration_s):
        """Let time pass while the host does nothing."""
        self.clock.sleep(duration_s)
        self.port.catch_up()

    def each_sample(self, act):
        """Call `act` whenever the board is about to take a sample."""
        run = self.board.wiring.run
        self.board.wiring.run = lambda *args: (run(*args), act())


@pytest.fixture
def make_desk():
    return Desk


@pytest.fixture
def desk():
    return Desk()
