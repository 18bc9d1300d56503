"""The pusher's wheels, sonars and bumper, through the emulated board."""

import math

import pytest

from trundle.drivers.arduino.protocol import Ping, Status
from trundle.drivers.arduino.sonar import Sonar
from trundle.robot.errors import RobotFault
from trundle.robot.pusher import Move

REVERSED = {"serial.motor_signs": [-1, 1], "serial.encoder_signs": [1, -1]}


def cruise(robot, speed_m_per_s, ticks):
    for _ in range(ticks):
        robot.drive(speed_m_per_s, 0.0)


def believed(*ranges_m):
    """Return what a sonar shows after each result. An HC-SR04 takes 58.3 us for a centimetre."""
    sonar, shown = Sonar(4.0, Ping()), []
    for n, range_m in enumerate(ranges_m, 1):
        echo = (Status.VALID, n, round(range_m * 5831)) if range_m else (Status.NO_ECHO, n, 0)
        sonar.add(Ping(*echo), looked_s=n)
        shown.append(round(sonar.believed.range_m, 3))
    return shown


@pytest.mark.parametrize(
    ("name", "settings"), [("pusher-arduino", {}), ("pusher-arduino", REVERSED), ("pusher-kit", {})]
)
def test_moves_have_their_size(make_desk, name, settings):
    desk = make_desk(name, settings)
    robot = desk.armed()
    robot.step(Move.FORWARD)
    assert desk.truth.state.travel_m == pytest.approx(0.12, abs=0.01)
    robot.step(Move.LEFT_45)
    assert math.degrees(desk.truth.state.heading_rad) == pytest.approx(45, abs=4)


def test_encoders_keep_unlike_motors_on_a_line(make_desk):
    desk = make_desk(settings={"serial.emulator.motor_strengths": [1, 0.75]})
    robot = desk.armed()
    cruise(robot, 0.2, ticks=150)
    assert abs(math.degrees(desk.truth.state.heading_rad)) < 5  # Left alone, it would turn by 35.


@pytest.mark.parametrize("speed_m_per_s", [0.24, -0.24, 0.02])
def test_travel_is_right_across_a_wrap_either_way_and_at_a_crawl(make_desk, speed_m_per_s):
    desk = make_desk(settings={"serial.counts_per_m": 100_000})
    robot = desk.armed()
    cruise(robot, speed_m_per_s, ticks=160)
    odometry = desk.device.odometry()
    assert odometry.travel_m == pytest.approx(3.1 * speed_m_per_s, rel=0.05)
    assert odometry.moving


def test_blocked_wheels_are_stuck_and_free_ones_are_not(desk):
    robot = desk.armed()
    assert not any(robot.step(move).stuck for move in Move)
    desk.truth.blocked = True
    assert robot.step(Move.FORWARD).stuck
    assert robot.step(Move.LEFT_45).stuck
    assert desk.board.outputs == (0, 0)


def test_ranges_are_from_after_the_move(desk):
    robot = desk.armed()

    def approach_a_wall():
        desk.truth.ranges_m[1:] = [1 + n / 10 - desk.truth.state.travel_m for n in range(7)]

    desk.each_sample(approach_a_wall)
    for _ in range(3):
        reading = robot.step(Move.FORWARD)
        assert reading.ranges_m == pytest.approx(desk.truth.ranges_m, abs=0.002)


def test_a_lone_spike_or_lost_echo_is_never_shown():
    assert believed(1, 1, 0.05, 1, 1, None, 1, 1)[1:] == [1] * 7
    assert believed(None, None, 0.06, None, 4.5) == [math.inf] * 5


def test_a_real_change_shows_at_the_second_result():
    assert believed(1, 1, 0.3, 0.3, None, None)[1:] == [1, 1, 0.3, 0.3, math.inf]


def test_noise_at_a_gate_does_not_flicker_it():
    assert believed(0.457, 0.457, 0.463, 0.455, 0.464, 0.48)[1:] == [0.457] * 4 + [0.48]


def test_a_counter_that_stands_still_is_not_a_new_result():
    sonar, ping = Sonar(4.0, Ping()), Ping(Status.VALID, 1, 5831)
    assert [sonar.add(ping, 0), sonar.add(ping, 1)] == [True, False]
    assert sonar.add(ping._replace(counter=2), 2)


def test_a_dead_sonar_is_named_and_prevents_arming(desk):
    desk.board.dead_sonars.add(5)
    robot = desk.connect()
    with pytest.raises(RobotFault, match=r"sonar 5 .* not reported"):
        robot.arm()
    assert desk.board.motors_switched_s == -math.inf
    desk.board.dead_sonars.clear()
    robot.arm()


def test_a_sonar_that_dies_stops_a_driving_robot(desk):
    robot = desk.armed()
    desk.board.dead_sonars.add(0)
    with pytest.raises(RobotFault, match="sonar 0"):
        cruise(robot, 0.2, ticks=80)
    assert not desk.board.motors_enabled


def test_a_short_bouncing_bump_in_lost_frames_counts_for_one_move(desk):
    robot = desk.armed()
    robot.drive(0.1, 0.0)
    desk.board.wiring.ping = lambda board, sonar: None  # The test has the bumper now.
    desk.board.faults.mute = True
    for closed, duration_s in [
        (1, 0.001),
        (0, 0.001),
        (1, 0.02),
        (0, 0.001),
        (1, 0.001),
        (0, 0.02),
    ]:
        desk.board.set_switches(closed)
        desk.wait(duration_s)
    desk.board.faults.mute = False
    assert [robot.step(Move.FORWARD).bump for _ in range(2)] == [True, False]
    assert desk.device.link.presses == 1


def test_a_bumper_jammed_through_a_whole_turn_is_a_fault(desk):
    robot = desk.armed()
    desk.truth.bumper = True
    assert all(robot.step(Move.LEFT_45).bump for _ in range(7))
    with pytest.raises(RobotFault, match="bumper stayed pressed"):
        list(map(robot.step, [Move.LEFT_45] * 3))
