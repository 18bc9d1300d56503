import math
import sys
from itertools import pairwise

import numpy as np
import pytest

from trundle.drivers.emulation import serve_on_pty
from trundle.drivers.pioneer import EMULATOR_PERIOD_S, connect, emulate
from trundle.drivers.pioneer.models import MODELS
from trundle.drivers.pioneer.protocol import Command
from trundle.drivers.transport import open_port
from trundle.robot import LinkLost, NotArmedError, RealClock, RobotFault
from trundle.robot.pusher import Body, Move, PusherRobot
from trundle.robot.pusher.reading import TURNS_RAD
from trundle.sim.fast.pusher.base import PlanarBase
from trundle.sim.pusher.room import Room

PHASES_S = [0.0, 0.02, 0.04, 0.06, 0.08]  # Of the host's ticks against the SIPs.


def drive(robot, duration_s):
    for _ in range(round(duration_s / 0.1)):
        robot.drive(0.2, 0.0)


def armed_at_phase(bench, phase_s):
    robot = bench.armed_robot()
    bench.wait(phase_s)
    robot.idle()
    return robot


def assert_moves_are_accurate(robot, device):
    for move in Move:
        before = device.state
        assert not robot.step(move).stuck
        made_m = device.state.travel_m - before.travel_m
        turned_rad = device.state.heading_rad - before.heading_rad
        assert made_m == pytest.approx(0.17 * (move == Move.FORWARD), abs=0.0095)
        assert turned_rad == pytest.approx(TURNS_RAD[move], abs=math.radians(1.7))


@pytest.mark.parametrize("baud", [9600, 115200])
@pytest.mark.parametrize("phase_s", PHASES_S)
def test_moves_end_on_target_whenever_the_sips_come(make_bench, baud, phase_s):
    bench = make_bench(baud=baud)
    robot = armed_at_phase(bench, phase_s)
    start_s = bench.clock.now_s()
    assert_moves_are_accurate(robot, bench.device)
    assert bench.clock.now_s() - start_s < 1.8 * len(Move)


@pytest.mark.parametrize("model", MODELS)
def test_every_model_moves_senses_and_switches_off(make_bench, model):
    bench = make_bench(model=model, trust_bumpers=True)
    bench.device.ranges_m = (0.1, 0.2, 0.5, 1, 2, 4.9, 7, math.inf)
    with bench.armed_robot() as robot:
        assert_moves_are_accurate(robot, bench.device)
        expected_m = (0.1, 0.2, 0.5, 1, 2, 4.9, math.inf, math.inf)
        assert robot.read().ranges_m == pytest.approx(expected_m, abs=0.001)
        robot.disarm()
        assert not bench.emulator.motors_enabled
    assert bench.emulator.session.name == "AWAITING_SYNC0"


def test_odometry_does_not_wrap(make_bench):
    bench = make_bench(model="p3dx")  # Its x wraps after 16 m.
    robot = bench.armed_robot(speed_m_per_s=1.0)
    for speeds in [(1.0, 0.0)] * 400 + [(-0.5, -1.0)] * 200 + [(0.0, 0.0)] * 20:
        robot.drive(*speeds)
    odometry, truth = bench.base.odometry(), bench.device.state
    assert truth.heading_rad < -3 * math.tau
    assert odometry.travel_m == pytest.approx(truth.travel_m, abs=0.02)
    assert odometry.heading_rad == pytest.approx(truth.heading_rad, abs=0.002)


def test_the_robot_pushes_on_through_a_bump_and_is_stuck_at_a_wall(bench):
    robot = bench.armed_robot()
    bench.device.bumper, bench.device.wall_m = True, 0.2
    assert [robot.step(move).stuck for move in (0, 0, 0, 1)] == [False, True, True, False]
    assert robot.read().bump


@pytest.mark.parametrize("wall_m", [0.03, 0.05, 0.07, 0.1, 0.15])
@pytest.mark.parametrize("phase_s", PHASES_S)
def test_a_stall_does_not_spill_into_the_next_move(bench, phase_s, wall_m):
    robot = armed_at_phase(bench, phase_s)
    bench.device.wall_m = wall_m
    robot.step(Move.FORWARD)
    assert not robot.step(Move.LEFT_22).stuck


@pytest.mark.parametrize("phase_s", PHASES_S)
def test_a_new_trial_sees_nothing_of_the_old_room(bench, phase_s):
    robot = armed_at_phase(bench, phase_s)
    for range_m in (1.0, 2.0, 3.0, 4.0):
        bench.device.ranges_m = (range_m,) * 8
        assert robot.reset().ranges_m == (range_m,) * 8
        robot.idle()


@pytest.mark.parametrize("phase_s", PHASES_S)
def test_every_range_is_taken_after_the_move(bench, phase_s):
    robot = armed_at_phase(bench, phase_s)
    echoes = bench.device.echoes
    bench.device.echoes = lambda: echoes()._replace(ranges_m=(4 - bench.device.state.travel_m,) * 8)
    for _ in range(3):
        ranges_m = robot.step(Move.FORWARD).ranges_m
        assert ranges_m == pytest.approx((4 - bench.device.state.travel_m,) * 8, abs=0.001)


def test_a_bump_in_a_sip_that_was_overtaken_is_kept(bench):
    base = bench.connect()
    for bumper in (True, False):
        bench.device.bumper = bumper
        bench.wait(0.2)
    base.odometry()
    assert base.echoes().bumper


def test_a_silent_sonar_array_is_a_fault(bench):
    robot = bench.armed_robot()
    bench.send(Command.SONAR, 0)
    with pytest.raises(RobotFault, match="sonar has not reported"):
        robot.step(Move.FORWARD)


def test_commands_leave_the_robot_time_between_them(bench):
    with bench.armed_robot() as robot:
        robot.step(Move.LEFT_22)
    times_s = [time_s for time_s, *_ in bench.port.commands]
    shortest_frame_s = 6 * 10 / 9600
    assert min(b - a for a, b in pairwise(times_s)) >= shortest_frame_s + 0.003


def test_a_long_run_survives_corruption_in_both_directions(make_bench, dx):
    device = PlanarBase(dx, Room(), np.random.default_rng(0), EMULATOR_PERIOD_S)
    robot = make_bench(device, corrupt_share=0.03).armed_robot()
    for move in np.random.default_rng(1).choice([0, 0, 0, 1, 2, 3, 4], 500):
        reading = robot.step(move)
        assert not reading.stuck or move == Move.FORWARD
    health = robot.health()
    assert health["bad_frames"] / health["frames"] == pytest.approx(0.03, abs=0.01)
    assert (health["battery_v"], health["overruns"]) == (13.0, 0)


def test_the_motors_follow_every_switch_on_a_bad_line(bench):
    robot = bench.armed_robot()
    bench.emulator.faults.corrupt_share = 0.15
    for _ in range(30):
        bench.base.disable()
        assert not bench.emulator.motors_enabled
        bench.base.enable()
        assert bench.emulator.motors_enabled
    assert robot.health()["bad_frames"]


@pytest.mark.parametrize("model", ["p3dx-sh", "p2dx"])
def test_a_halt_switches_the_motors_off_at_once(make_bench, model):
    bench = make_bench(model=model, trust_bumpers=True)
    robot = bench.armed_robot()
    drive(robot, 1)
    halted_s = bench.clock.now_s()
    robot.halt()
    assert not bench.emulator.motors_enabled
    assert bench.emulator.motors_switched_s - halted_s < 0.05


@pytest.mark.parametrize("model", ["p3dx-sh", "p2dx"])
@pytest.mark.parametrize("phase_s", PHASES_S)
def test_a_robot_that_falls_silent_is_switched_off(make_bench, model, phase_s):
    bench = make_bench(model=model, trust_bumpers=True)
    robot = armed_at_phase(bench, phase_s)
    drive(robot, 1)
    bench.emulator.faults.mute, silent_s = True, bench.clock.now_s()
    with pytest.raises(LinkLost, match="sent nothing valid"):
        drive(robot, 2)
    assert not bench.emulator.motors_enabled
    assert 0.4 < bench.emulator.motors_switched_s - silent_s < 0.8
    assert robot.health()["link_age_s"] > 0.5


@pytest.mark.parametrize("move", [Move.FORWARD, Move.LEFT_22])
def test_a_robot_that_stops_hearing_is_never_reported_as_stuck(bench, move):
    robot = bench.armed_robot()
    bench.emulator.faults.deaf = True
    with pytest.raises(LinkLost, match="no longer answers") as caught:
        robot.step(move)
    assert "did not confirm that its motors are off" in caught.value.__notes__[0]


def test_a_robot_that_stops_hearing_is_noticed_while_driving_freely(bench):
    robot = bench.armed_robot()
    drive(robot, 0.5)  # From rest, it would first be taken for stalled.
    bench.emulator.faults.deaf = True
    with pytest.raises(LinkLost, match="no longer answers"):
        drive(robot, 4.5)


def test_commands_queued_for_a_frozen_robot_never_reach_it(bench):
    robot = bench.armed_robot()
    bench.emulator.faults.frozen = True
    with pytest.raises(LinkLost):
        robot.step(Move.FORWARD)
    bench.emulator.faults.frozen = False
    bench.wait(1)
    assert bench.device.state.travel_m == 0
    assert not bench.emulator.motors_enabled


def test_the_stop_button_latches_and_the_robot_is_armed_again_from_rest(bench):
    robot = bench.armed_robot()
    drive(robot, 1)
    bench.emulator.stop_button = True
    with pytest.raises(RobotFault, match="switched its motors off"):
        drive(robot, 0.3)
    with pytest.raises(RobotFault, match="Release its stop button"):
        robot.arm()
    stopped_at_m = bench.device.state.travel_m
    bench.emulator.stop_button = False
    with pytest.raises(NotArmedError):
        drive(robot, 1)
    robot.arm()
    bench.wait(1)
    assert bench.emulator.motors_enabled
    assert bench.device.state.travel_m == stopped_at_m


def test_p2os_that_turns_out_to_have_flags_has_its_stop_button_noticed(make_bench):
    bench = make_bench(model="p2de", trust_bumpers=True)
    robot = bench.armed_robot()
    bench.emulator.stop_button = True
    with pytest.raises(RobotFault, match="switched its motors off"):
        robot.step(Move.FORWARD)


def test_no_speed_is_sent_while_disabled_and_the_link_stays_up(bench):
    base = bench.connect()
    bench.port.commands.clear()
    for _ in range(50):
        base.drive(0.2, 0.5)
        bench.wait(0.1)
        base.odometry()
    assert {number for _, number, _ in bench.port.commands} == {Command.STOP, Command.CONFIG}


@pytest.mark.parametrize("speeds", [(math.nan, 0), (-math.inf, 0), (32.768, 0), (0.2, math.nan)])
def test_a_speed_that_the_wire_cannot_carry_stops_the_robot(bench, speeds):
    drive(bench.armed_robot(), 1)
    with pytest.raises(RobotFault, match="does not fit"):
        bench.base.drive(*speeds)
    bench.wait(0.5)
    assert bench.device.speed_m_per_s == 0


def test_the_robot_caps_a_speed_that_the_host_let_through(bench):
    bench.armed_robot()
    bench.base.drive(30.0, 0.0)
    bench.wait(1.5)
    assert bench.device.speed_m_per_s == pytest.approx(0.25)


def test_stop_comes_first_after_the_host_was_away(bench):
    robot = bench.armed_robot()
    drive(robot, 1)
    bench.wait(5)
    stopped_at_m = bench.device.state.travel_m
    bench.port.commands.clear()
    robot.drive(0.0, 0.1)
    assert bench.port.commands[0][1] == Command.STOP
    assert bench.device.state.travel_m == pytest.approx(stopped_at_m)


@pytest.mark.parametrize("away_s", [0.3, 0.7, 3, 60])
def test_a_host_that_was_away_sees_neither_silence_nor_old_ranges(bench, away_s):
    robot = bench.armed_robot()
    bench.wait(away_s)
    bench.device.ranges_m = (1.0,) * 8
    assert robot.reset().ranges_m == (1.0,) * 8
    assert_moves_are_accurate(robot, bench.device)


def test_a_robot_that_died_while_the_host_was_away_is_not_armed(bench):
    robot = PusherRobot(bench.connect(), bench.body, bench.clock)
    bench.wait(2)
    bench.emulator.faults.mute = True
    bench.wait(2)
    with pytest.raises(LinkLost):
        robot.arm()
    assert bench.emulator.motors_switched_s == -math.inf


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pty")
def test_the_driver_works_over_a_pty_until_the_cable_is_pulled(bench, dx):
    emulator = emulate(bench.device, Body(), bench.settings, np.random.default_rng(0))
    clock = RealClock()
    with serve_on_pty(emulator) as path:
        robot = PusherRobot(connect(open_port(path), dx, clock, bench.settings), dx, clock)
        robot.arm()
        assert not robot.step(Move.FORWARD).stuck
        assert bench.device.state.travel_m > 0.15
        robot.disarm()
        assert not emulator.motors_enabled
    with pytest.raises(LinkLost, match="stopped working"):
        robot.arm()
    with pytest.raises(RobotFault, match="did not confirm that its motors are off"):
        robot.close()
