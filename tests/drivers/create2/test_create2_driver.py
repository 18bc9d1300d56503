"""The real driver and the emulator in front of an ideal base, on a simulated clock."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trundle.drivers.create2 import DRIVER, Create2Settings
from trundle.drivers.create2.sensors import Mode
from trundle.drivers.emulation import Burst, EmulatedPort
from trundle.robot import InputError, RobotFault, SimulatedClock
from trundle.robot.errors import LinkLost
from trundle.robot.limits import Limits
from trundle.robot.pusher import Base, Body, Echoes, Move, Odometry, PusherRobot

CREATE = Body(
    radius_m=0.174,
    step_m=0.14,
    speed_m_per_s=0.25,
    acceleration_m_per_s2=1,
    turn_deg_per_s=90,
    turn_deg_per_s2=600,
    sensor="light",
    sonars=[{"angle_deg": angle} for angle in (65, 35, 10, -10, -35, -65)],
    sonar_min_m=0.032,
    sonar_max_m=0.2,
    near_m=0.08,
    far_m=0.2,
)


class Carpet(Base):
    """Does as it is told, unless it is blocked."""

    period_s = response_s = DRIVER.emulator_period_s

    def __init__(self):
        self.state = Odometry(0.0, 0.0, 0.0, moving=False)
        self.ranges_m, self.bumper, self.blocked = (math.inf,) * 6, False, False

    def drive(self, speed_m_per_s, turn_rad_per_s):
        driven_s = 0 if self.blocked else self.period_s
        self.state = self.state.after(
            self.period_s, speed_m_per_s * driven_s, turn_rad_per_s * driven_s
        )

    def odometry(self):
        return self.state

    def echoes(self):
        return Echoes(self.state.time_s, self.ranges_m, self.bumper)


class Roomba:
    def __init__(self, **serial):
        self.settings, self.clock, self.carpet = (
            Create2Settings(**serial),
            SimulatedClock(),
            Carpet(),
        )
        rng = np.random.default_rng(0)
        self.emulator = DRIVER.emulate(self.carpet, CREATE, self.settings, rng)
        self.port = EmulatedPort(self.emulator, self.clock, rng)

    def connect(self, body=CREATE):
        self.base = DRIVER.connect(self.port, body, self.clock, self.settings)
        return self.base

    def armed(self):
        robot = PusherRobot(self.connect(), CREATE, self.clock, limits=Limits(battery_v=13))
        robot.arm()
        robot.reset()
        return robot

    def wait(self, duration_s):
        self.clock.sleep(duration_s)
        self.port.catch_up()

    def send(self, *data, wait_s=0.03):
        self.port.write(bytes(data))
        self.wait(wait_s)


@pytest.fixture
def roomba():
    return Roomba()


def test_the_emulator_drives_only_in_safe_mode_and_then_for_ever(roomba):
    for mode_command in (131, 128):  # Safe means nothing before Start.
        roomba.send(mode_command, 145, 0, 200, 0, 200, wait_s=0.3)
        assert not roomba.carpet.state.moving
    roomba.send(131, 145, 0, 200, 0, 200, wait_s=10)
    assert roomba.carpet.state.travel_m == pytest.approx(2, abs=0.03)


def test_the_emulator_follows_the_vendors_arc_and_answers_its_query(roomba):
    roomba.carpet.bumper = True
    roomba.send(128, 131, 137, 255, 56, 1, 244, wait_s=5)  # Back at 200 mm/s, radius 500 mm.
    assert [wheel.requested_mm_per_s for wheel in roomba.emulator.motors.wheels] == [-153, -247]
    assert roomba.carpet.state.heading_rad < -1.5
    roomba.send(149, 2, 7, 13)
    assert roomba.port.read() == bytes([3, 0])


@given(st.binary(max_size=200))
def test_the_emulator_survives_any_bytes(noise):
    Roomba().send(128, 131, *noise, wait_s=0.06)


@pytest.mark.parametrize("quirk", [False, True])
def test_the_motors_are_on_only_while_armed_and_closing_leaves_the_robot_off(quirk):
    roomba = Roomba(emulator={"mode_one_too_high": quirk})
    with PusherRobot(roomba.connect(), CREATE, roomba.clock) as robot:
        assert roomba.emulator.mode == Mode.PASSIVE
        robot.arm()
        assert roomba.emulator.mode == Mode.SAFE
        robot.disarm()
        assert roomba.emulator.mode == Mode.PASSIVE
        robot.arm()
        robot.drive(0.2, 0)
    roomba.wait(0.2)
    assert roomba.emulator.mode == Mode.OFF
    assert not roomba.carpet.state.moving


@pytest.mark.parametrize("delay_s", [0, 0.1])
def test_connecting_stops_a_robot_left_driving_and_streaming_in_mid_command(delay_s):
    roomba = Roomba(emulator={"delay_s": delay_s})
    roomba.connect().enable()
    roomba.send(145, 0, 200, 0, 200, 145, 0, wait_s=2)
    assert roomba.carpet.state.moving
    base = roomba.connect()
    roomba.wait(0.2)
    assert not roomba.carpet.state.moving
    base.enable()
    assert roomba.emulator.mode == Mode.SAFE


def test_the_stop_bytes_stop_the_wheels_and_the_session_goes_on(roomba):
    robot = roomba.armed()
    roomba.send(145, 0, 200, 0, 200, 145, 0, 200, wait_s=0.5)
    roomba.send(*DRIVER.stop_bytes, wait_s=0.15)
    assert not roomba.carpet.state.moving
    robot.idle()
    assert not robot.step(Move.FORWARD).stuck


def test_silence_noise_and_the_wrong_body_are_refused_before_arming():
    asleep, noisy = Roomba(), Roomba()
    asleep.emulator.asleep = True
    with pytest.raises(LinkLost, match="Press Clean"):
        asleep.connect()
    noisy.emulator.advance = lambda time_s: [Burst(time_s, b"$GPGGA,\x13\r\n")]
    with pytest.raises(LinkLost, match=r"expected a Create 2's .* found \d+ bytes"):
        noisy.connect()
    with pytest.raises(InputError, match="8 sensors of the kind 'sonar'"):
        Roomba().connect(Body())
    with pytest.raises(InputError, match=r"0\.5 or less"):
        Roomba().connect(CREATE.model_copy(update={"speed_m_per_s": 0.6}))


@pytest.mark.parametrize("quirk", [False, True])
@pytest.mark.parametrize(
    ("cause", "words"), [("cliff", "cliff"), ("lifted", "wheel has dropped"), ("docked", "charger")]
)
def test_a_fall_to_passive_is_a_fault_that_holds_until_the_next_arm(quirk, cause, words):
    roomba = Roomba(emulator={"mode_one_too_high": quirk})
    robot = roomba.armed()
    setattr(roomba.emulator, cause, True)
    with pytest.raises(RobotFault, match=f"left Safe mode: .*{words}"):
        robot.step(Move.FORWARD)
    setattr(roomba.emulator, cause, False)
    robot.idle()
    assert not robot.armed
    assert not roomba.emulator.motors_enabled
    robot.arm()
    assert not robot.step(Move.FORWARD).stuck


@pytest.mark.parametrize(
    ("state", "words"),
    [
        ({"docked": True}, "off the dock"),
        ({"lifted": True}, "level"),
        ({"battery_v": 12.9}, "12.9"),
    ],
)
def test_it_does_not_arm_on_the_dock_in_the_air_or_flat(roomba, state, words):
    vars(roomba.emulator).update(state)
    with pytest.raises(RobotFault, match=words):
        roomba.armed()
    assert not roomba.emulator.motors_enabled


@pytest.mark.parametrize("start", [0, 32700, -32700])
def test_moves_have_their_size_across_a_wrap_of_the_encoders(roomba, start):
    for wheel in roomba.emulator.motors.wheels:
        wheel.counts = start
    robot = roomba.armed()
    for move, degrees in ((1, 22), (4, -45), (4, -45), (3, 45), (2, -22), (0, 0)):
        before = roomba.carpet.state
        assert not robot.step(move).stuck
        _, travel_m, heading_rad, *_ = roomba.carpet.state
        assert math.degrees(heading_rad - before.heading_rad) == pytest.approx(degrees, abs=2)
        assert travel_m - before.travel_m == pytest.approx(0.14 * (move == 0), abs=0.008)


def test_a_wheel_that_coasts_backwards_is_not_counted_forwards(roomba):
    base = roomba.connect()
    base.enable()
    for speed_m_per_s in [-0.4] * 10 + [0] * 10:
        base.drive(speed_m_per_s, 0)
        roomba.wait(base.period_s)
        travel_m = base.odometry().travel_m
    assert travel_m == pytest.approx(roomba.carpet.state.travel_m, abs=0.003)
    assert roomba.emulator.motors.wheels[0].counts * 0.00044456 > travel_m + 0.05


def test_blocked_and_slipping_wheels_are_stuck_but_a_dirty_caster_is_not(roomba):
    robot = roomba.armed()
    roomba.carpet.blocked = True
    assert robot.step(Move.FORWARD).stuck
    roomba.carpet.blocked, roomba.emulator.motors.slipping = False, True
    assert robot.step(Move.FORWARD).stuck
    roomba.emulator.motors.slipping, roomba.emulator.caster_dirty = False, True
    assert robot.step(Move.FORWARD).travel_m == pytest.approx(0.14, abs=0.008)


def test_brightness_becomes_gates_by_each_sensors_own_calibration():
    roomba = Roomba(signals_at_10_cm=[400, 400, 400, 400, 400, 1600])
    roomba.carpet.ranges_m, roomba.carpet.bumper = (0.0, 0.05, 0.15, 0.25, math.inf, 0.05), True
    reading = roomba.armed().read()
    assert str(reading) == ".NNF..F. BUMP"
    assert reading.ranges_m[1:4] == pytest.approx((0.032, 0.05, 0.15), abs=0.001)


@pytest.mark.parametrize(
    ("fault", "words"),
    [("mute", "nothing valid"), ("frozen", "nothing valid"), ("deaf", "no longer follows")],
)
def test_a_broken_line_is_a_fault_and_never_a_stuck_move(roomba, fault, words):
    robot = roomba.armed()
    setattr(roomba.emulator.faults, fault, True)
    with pytest.raises(LinkLost, match=words) as raised:
        robot.step(Move.FORWARD)
    assert "Lift it up" in raised.value.__notes__[0]
    assert fault == "frozen" or not roomba.carpet.state.moving


def test_a_reboot_is_a_fault_and_the_robot_comes_back_disarmed(roomba):
    robot = roomba.armed()
    robot.step(Move.LEFT_45)
    roomba.emulator.reboot()
    with pytest.raises(LinkLost, match="restarted"):
        robot.step(Move.FORWARD)
    assert roomba.emulator.mode == Mode.PASSIVE
    assert robot.health()["wound_deg"] == pytest.approx(45, abs=2)
    robot.arm()
    assert not robot.step(Move.FORWARD).stuck


def test_after_a_long_absence_the_reading_is_new_and_not_from_the_backlog(roomba):
    robot = roomba.armed()
    roomba.wait(3)
    roomba.carpet.bumper = True
    roomba.wait(1)
    roomba.base.odometry()
    assert roomba.base.echoes().bumper
    assert not robot.step(Move.FORWARD).stuck


def test_lost_and_damaged_frames_are_ridden_out():
    roomba = Roomba(emulator={"drop_share": 0.02, "corrupt_share": 0.02})
    robot = roomba.armed()
    assert not any(robot.step(move).stuck for move in [0, 3, 0, 4] * 5)
    assert roomba.carpet.state.travel_m == pytest.approx(10 * 0.14, rel=0.05)
    assert robot.health()["bad_frames"] > 5
