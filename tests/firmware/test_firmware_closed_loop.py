"""The real driver, the real binary and a simulated rig, with only bytes and pins between them."""

import math

import numpy as np

from tests.firmware.bench import RiggedBench
from trundle.drivers.emulation import EmulatedPort
from trundle.launch import Launch
from trundle.launch.config.config import configure
from trundle.robot import SimulatedClock

PROMPT = {"world.delay_s": 0, "world.jitter_s": 0}  # Here the link has its real delay.


def test_the_binary_finds_its_track_and_balances_the_pole(bench):
    config = configure(Launch("cartpole-arduino", settings=PROMPT))
    rig, (_, driver, settings) = config.rig, config.serial
    rng, clock = np.random.default_rng(0), SimulatedClock()
    truth = rig.stand_in(rng, driver.emulator_period_s)
    wiring = driver.emulate(truth, rig.body, settings, rng).wiring
    board = bench(rig.name, rig.body, settings, RiggedBench, wiring=wiring)
    cart = driver.connect(EmulatedPort(board, clock), rig.body, clock, settings)

    cart.enable()
    for _ in cart.stand_up():
        clock.sleep(rig.body.period_s)
        assert clock.now_s() < 20, "the pole never stood"
    gains = np.array([1.0, 1.5, 14.0, 2.8])
    for _ in range(150):  # Left alone, the pole falls within 1 s.
        cart.push(float(gains @ cart.state()))
        clock.sleep(rig.body.period_s)
        assert abs(math.remainder(truth.true_state().angle_rad, math.tau)) < math.radians(5)
    assert abs(cart.state().position_m - truth.true_state().position_m) < 0.01

    cart.disable()
    assert board.outputs == (0, 0)
    assert not board.chip.resets_s
