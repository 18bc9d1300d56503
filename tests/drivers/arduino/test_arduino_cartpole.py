"""The bench cart-pole: its force, its velocities, the start of a trial, and learning on it."""

import math

import numpy as np
import pytest

from trundle.controllers import Transition
from trundle.launch.wiring.agent import build_agent
from trundle.robot.cartpole import Push
from trundle.robot.errors import Halted, RobotFault

REVERSED = {"serial.encoder_signs": [-1, -1]}


@pytest.fixture
def desk(make_desk):
    return make_desk("cartpole-arduino")


@pytest.mark.parametrize("settings", [{}, REVERSED])
def test_each_trial_starts_centred_and_upright(make_desk, settings):
    desk = make_desk("cartpole-arduino", settings)
    robot = desk.connect()
    requests = []
    robot.on_request = lambda request: requests.append((request[:9], desk.board.motors_enabled))
    robot.arm()
    for _ in range(2):
        reading, truth = robot.reset(), desk.truth.true_state()
        angle_rad = math.remainder(truth.angle_rad, math.tau)
        assert abs(truth.position_m) < 0.05
        assert abs(angle_rad) < math.radians(3)
        assert reading.position_m == pytest.approx(truth.position_m, abs=0.015)
        assert reading.angle_rad == pytest.approx(angle_rad, abs=0.003)
        while robot.step(Push.RIGHT).position_m < 0.33:
            pass
    assert requests == [("Let the p", True), ("Raise the", False), ("Raise the", False)]


def test_it_waits_with_the_motor_off_until_someone_comes_or_it_is_halted(desk):
    desk.board.wiring.attended = False
    robot = desk.connect()
    robot.arm()
    desk.each_sample(lambda: desk.clock.now_s() > 12 and robot.halt())
    with pytest.raises(Halted):
        robot.reset()
    assert not desk.board.motors_enabled
    assert desk.board.motors_switched_s < 8


def test_a_disarmed_cart_is_not_moved_by_a_reset(desk):
    before = desk.truth.true_state().position_m
    desk.connect().reset()
    assert desk.truth.true_state().position_m == pytest.approx(before, abs=1e-9)


def test_the_force_holds_as_the_cart_gains_speed(make_desk):
    desk = make_desk("cartpole-arduino", {"robot.pole_mass_kg": 0.001, "robot.force_n": 1.0})
    robot = desk.armed()
    speeds = [(robot.step(Push.RIGHT), desk.truth.true_state().velocity_m_per_s) for _ in range(25)]
    (_, early), (reading, late) = speeds[9], speeds[24]
    assert (late - early) / 0.3 == pytest.approx(1.0 / 0.501, rel=0.05)  # F / m.
    assert reading.velocity_m_per_s == pytest.approx(speeds[22][1], abs=0.02)


def test_no_sample_is_given_twice_and_none_is_old(desk):
    robot = desk.armed()
    link, seen_s = desk.device.link, []
    desk.board.faults.drop_share = 0.1
    for step in range(40):
        robot.step(step % 2)
        seen_s.append(link.now.time_s)
        assert desk.clock.now_s() - link.newest.time_us / 1e6 < 0.025
    desk.device.state()
    assert np.diff([*seen_s, link.now.time_s]).min() > 0


def test_a_limit_switch_cuts_the_drive_into_it_and_the_cart_comes_back(desk):
    robot = desk.armed()
    for _ in range(40):
        robot.step(Push.RIGHT)
    assert desk.truth.true_state().position_m > 0.4
    assert desk.board.outputs == (0, 0)
    assert abs(robot.reset().position_m) < 0.05


def test_a_broken_switch_wire_is_named(desk):
    robot = desk.armed()
    set_switches = desk.board.set_switches
    desk.board.set_switches = lambda contacts: set_switches(contacts | 2)
    with pytest.raises(RobotFault, match="right limit switch reads as pressed"):
        robot.step(Push.LEFT)


@pytest.mark.parametrize(
    ("emulator", "message"),
    [
        ({"motor_sign": -1}, "wrong way"),
        ({"built": {"encoder_signs": [-1, 1]}}, "wrong way"),
        ({"built": {"stall_force_n": 0.001}}, "does not move"),
    ],
)
def test_a_cart_that_does_not_follow_is_stopped(make_desk, emulator, message):
    desk = make_desk("cartpole-arduino", {"serial.emulator": emulator})
    with pytest.raises(RobotFault, match=message):
        desk.armed()
    assert not desk.board.motors_enabled


def test_after_a_reboot_the_zeros_are_found_again(desk):
    robot = desk.armed()
    desk.board.reboot()
    with pytest.raises(RobotFault, match="rebooted"):
        robot.step(Push.LEFT)
    robot.arm()
    angle_rad = robot.reset().angle_rad
    assert math.remainder(desk.truth.true_state().angle_rad - angle_rad, math.tau) == pytest.approx(
        0, abs=0.003
    )


def test_lqr_learns_to_balance_through_a_slow_link(make_desk):
    desk = make_desk("cartpole-arduino", {"serial.emulator.delay_s": 0.008})
    task, lqr, _ = build_agent(desk.config, np.random.default_rng(0))
    robot = desk.armed()

    def survives(steps):
        task.begin(reading := robot.reset())
        before = task.observe(reading)
        for _ in range(steps):
            reading = robot.step(lqr.act(before, True))
            reward, failed = task.judge(before, reading)
            lqr.learn(Transition(before, reading.action, reward, task.observe(reading), failed))
            before = task.observe(reading)
            if failed:
                lqr.between_trials()
                return False
        return True

    assert any(survives(1000) for _ in range(6))
    assert lqr.gains[4] > 0  # It eases off for the push that is still in flight.
