"""The handshake, and what the host does when the link or the board fails."""

import math

import numpy as np
import pytest

from trundle.drivers.arduino import Board
from trundle.drivers.create2.commands import CommandDecoder, Opcode
from trundle.drivers.emulation import Burst, EmulatedPort
from trundle.robot import InputError
from trundle.robot.errors import LinkLost, NotArmedError, RobotFault
from trundle.robot.pusher import Move

RIGS = ["pusher-arduino", "stumpy-arduino", "cartpole-arduino"]


class Booting(Board):
    """Babbles, and hears nothing, for its first 2 s."""

    def advance(self, time_s):
        self.faults.deaf = time_s < 2
        bursts = super().advance(time_s)
        return [Burst(time_s, b"\xf0boot") for _ in bursts] if time_s < 2 else bursts


class Stranger:
    """A port with something else on it."""

    closed = False

    def __init__(self, reply):
        self._reply, self._written = reply, b""

    def write(self, data):
        self._written += data

    def read(self):
        written, self._written = self._written, b""
        return self._reply(written)

    def set_baud(self, baud):
        pass

    def close(self):
        self.closed = True


def cruise(robot, ticks):
    for _ in range(ticks):
        robot.drive(0.2, 0.0)


def test_hello_is_repeated_until_a_booting_board_answers(desk):
    board = Booting(desk.board.info)
    desk.connect(EmulatedPort(board, desk.clock))
    assert 2 < desk.clock.now_s() < 2.4
    assert board.session
    assert not board.motors_enabled


def test_a_roomba_on_the_port_hears_no_command(desk):
    roomba = CommandDecoder()
    heard = []
    desk.board.receive = lambda data: heard.extend(opcode for opcode, _ in roomba.feed(data))
    with pytest.raises(InputError, match="no answer"):
        desk.connect()
    assert len(heard) > 300
    assert not set(Opcode) & set(heard)


def test_each_connection_disarms_a_board_that_never_restarts(desk):
    for _ in range(10):
        robot = desk.connect()
        assert not desk.board.motors_enabled
        robot.arm()
        cruise(robot, 2)
        assert min(desk.board.outputs) > 0


@pytest.mark.parametrize(
    ("reply", "found"),
    [
        (lambda written: b"", "found nothing"),
        (lambda written: written, "bytes with no answer"),
        (lambda written: np.random.default_rng(0).bytes(9) * bool(written), "bytes with no answer"),
    ],
    ids=["silent", "echo", "noise"],
)
def test_another_device_is_refused_and_let_go(desk, reply, found):
    port = Stranger(reply)
    with pytest.raises(InputError, match=f"expected Trundle's firmware.*{found}.*trundle firmware"):
        desk.connect(port)
    assert port.closed
    assert desk.clock.now_s() < 5.1


@pytest.mark.parametrize(
    ("sketch", "message"),
    [
        ({"rig": 3}, "rig: expected pusher, found cartpole"),
        ({"sonars": 7}, "sonars: expected 8, found 7"),
        ({"encoders": 0, "switches": 0}, "encoders: expected 2, found 0; switches: expected 1"),
        ({"stop_ms": 250}, "stop_ms: expected 80, found 250"),
        ({"name": "other"}, "name: expected 'trundle', found 'other'"),
    ],
)
def test_another_sketch_is_refused_with_expected_against_found(desk, sketch, message):
    board = Board(desk.board.info._replace(**sketch))
    with pytest.raises(InputError, match=message):
        desk.connect(EmulatedPort(board, desk.clock))
    assert board.motors_switched_s == -math.inf


def test_another_version_is_refused(desk):
    desk.board.version = 0
    with pytest.raises(InputError, match="expected version 1, found 0"):
        desk.connect()


@pytest.mark.parametrize("name", RIGS)
@pytest.mark.parametrize(
    ("fault", "message"),
    [("frozen", "nothing valid"), ("mute", "nothing valid"), ("deaf", "no fresh command")],
)
def test_a_dead_line_is_a_fault_that_latches(make_desk, name, fault, message):
    desk = make_desk(name)
    robot = desk.armed()
    setattr(desk.board.faults, fault, True)
    with pytest.raises(RobotFault, match=message) as caught:
        list(map(robot.step, [0] * 6))  # The cart-pole takes four steps in the board's 80 ms.
    assert "did not confirm" in caught.value.__notes__[0]
    setattr(desk.board.faults, fault, False)
    desk.wait(0.2)
    with pytest.raises(NotArmedError):
        robot.step(0)
    assert desk.board.outputs == (0, 0)
    assert not desk.board.motors_enabled
    robot.arm()
    assert desk.board.motors_enabled


def test_commands_that_waited_in_a_blocked_line_move_nothing(desk):
    robot = desk.armed()
    cruise(robot, 10)
    held, desk.port.write = [], lambda data: held.append(data)
    with pytest.raises(RobotFault, match="no fresh command"):
        cruise(robot, 10)
    del desk.port.write
    stopped_m = desk.truth.state.travel_m
    drives = held[:4]
    for data in drives:
        desk.port.write(data)
    desk.wait(0.1)
    desk.device.odometry()
    assert desk.truth.state.travel_m == stopped_m
    assert desk.device.link.newest.refused == len(drives)


def test_a_line_too_slow_for_fresh_commands_never_arms(desk):
    robot = desk.connect()
    desk.board.faults.delay_s = 0.07
    desk.wait(0.2)
    with pytest.raises(LinkLost, match="over 100 ms there and back"):
        robot.arm()
    assert desk.board.motors_switched_s == -math.inf


def test_scattered_bad_frames_are_counted_and_lose_no_travel(make_desk):
    desk = make_desk(settings={"serial.emulator.corrupt_share": 0.03})
    robot = desk.armed()
    made_m = sum(robot.step(Move.FORWARD).travel_m for _ in range(10))
    assert made_m == pytest.approx(desk.truth.state.travel_m, abs=0.002)
    assert made_m == pytest.approx(1.2, abs=0.06)
    assert robot.health()["bad_frames"] >= robot.health()["lost_samples"] > 0


def test_a_reboot_under_load_is_named_and_leaves_the_robot_disarmed(desk):
    robot = desk.armed()
    robot.step(Move.FORWARD)
    desk.each_sample(lambda: desk.board.outputs[0] > 150 and desk.board.reboot())
    with pytest.raises(RobotFault, match=r"rebooted.*battery"):
        robot.step(Move.FORWARD)
    assert not robot.armed
    assert not desk.board.motors_enabled
    del desk.board.wiring.run
    robot.arm()
    assert robot.step(Move.FORWARD).travel_m == pytest.approx(0.12, abs=0.01)
    assert desk.device.odometry().travel_m == pytest.approx(desk.truth.state.travel_m, abs=0.01)


def test_a_host_that_freezes_in_motion_finds_the_robot_stopped_for_good(desk):
    robot = desk.armed()
    cruise(robot, 20)
    desk.wait(0.1)
    assert desk.board.outputs == (0, 0)
    with pytest.raises(RobotFault, match="no fresh command"):
        cruise(robot, 1)
    assert desk.board.outputs == (0, 0)
    robot.arm()
    cruise(robot, 1)
    assert 0 < desk.board.outputs[0] < 64  # From rest.


@pytest.mark.parametrize("name", RIGS[:2])
def test_a_host_may_think_for_long_between_moves(make_desk, name):
    desk = make_desk(name)
    robot = desk.armed()
    robot.step(0)
    desk.wait(5)  # Overflows the port's buffer.
    assert not desk.board.motors_enabled
    assert robot.step(1).action == 1
    assert desk.board.motors_enabled


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf])
@pytest.mark.parametrize(
    ("name", "send", "capped"),
    [
        ("pusher-arduino", lambda device, value: device.drive(value, 0.0), 64),
        ("stumpy-arduino", lambda device, value: device.drive((value, -1.5)), 1800),
        ("cartpole-arduino", lambda device, value: device.push(value), 255),
    ],
)
def test_huge_setpoints_are_capped_and_bad_ones_stop_it(make_desk, name, send, capped, bad):
    desk = make_desk(name)
    desk.connect().arm()
    send(desk.device, 1e12)
    desk.wait(0.01)
    assert desk.board.outputs[0] == capped
    with pytest.raises(RobotFault, match="not finite"):
        send(desk.device, bad)
    assert desk.board.outputs == (0, 0)
    assert not desk.board.motors_enabled


def test_the_board_clock_may_wrap_during_a_move(desk):
    board = Board(desk.board.info, desk.board.wiring, start_us=2**32 - 1_200_000)
    robot = desk.connect(EmulatedPort(board, desk.clock))
    robot.arm()
    assert not any(robot.step(Move.FORWARD).stuck for _ in range(2))
    assert desk.device.link.newest.time_us < 2**31
    assert desk.device.odometry().time_s == pytest.approx(desk.clock.now_s(), abs=0.06)


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("pusher-kit", {"serial.max_duty": 100}, "Lower robot.speed_m_per_s"),
        ("stumpy-arduino", {"serial.zero_us": [1500, 1500]}, "pulse of 300 us"),
        ("stumpy-arduino", {"serial.us_per_deg": [0, 10]}, "from 1 to 100"),
        ("cartpole-arduino", {"robot.force_n": 10}, "needs a duty of 283"),
        ("cartpole-arduino", {"robot.period_s": 0.05}, "one lost command"),
        ("cartpole-arduino", {"serial.emulator.built.travel": 1}, "Did you mean 'travel_m'"),
    ],
)
def test_settings_that_the_rig_cannot_follow_are_refused(make_desk, name, settings, message):
    with pytest.raises(InputError, match=message):
        make_desk(name, settings).connect()
