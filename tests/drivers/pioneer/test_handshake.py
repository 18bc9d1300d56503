import math

import numpy as np
import pytest

from trundle.drivers.create2.commands import Opcode
from trundle.drivers.pioneer import PioneerSettings, connect
from trundle.drivers.pioneer.protocol import Command
from trundle.drivers.pioneer.settings import BAUD_RATES, SEARCHED_BAUD_RATES
from trundle.robot import InputError, LinkLost, SimulatedClock
from trundle.robot.pusher import Body

NOISE = np.random.default_rng(0)


class NotARobot:
    def __init__(self, reply):
        self._reply = reply
        self._written = b""
        self.closed = False
        self.frames = set()  # Each with its baud rate.

    def read(self):
        written, self._written = self._written, b""
        return self._reply(written)

    def write(self, data):
        self._written += data
        self.frames.add((data, self._baud))

    def discard_unsent(self):
        pass

    def set_baud(self, baud):
        self._baud = baud

    def close(self):
        self.closed = True


def assert_refused(bench, message, **body):
    with pytest.raises(InputError, match=message):
        bench.connect(**body)
    assert Command.ENABLE not in [number for _, number, _ in bench.port.commands]
    assert bench.emulator.session.name == "AWAITING_SYNC0"
    with pytest.raises(LinkLost, match="closed"):
        bench.port.read()


def test_the_robot_is_left_with_its_motors_off_and_the_bodys_limits(bench):
    bench.connect()
    assert not bench.emulator.motors_enabled
    straight, turning = bench.emulator.motors.straight, bench.emulator.motors.turning
    assert (straight.top_speed, straight.acceleration, straight.deceleration) == (250, 500, 500)
    assert (turning.top_speed, turning.acceleration, turning.deceleration) == (60, 140, 140)


@pytest.mark.parametrize("baud", SEARCHED_BAUD_RATES)
def test_the_baud_rate_is_found(bench, baud):
    bench.emulator.baud = baud
    assert not bench.armed_robot().step(0).stuck


@pytest.mark.parametrize("baud", BAUD_RATES)
def test_any_baud_rate_can_be_given(make_bench, baud):
    assert not make_bench(baud=baud).armed_robot().step(0).stuck


def heard_by_uart(data, sent_baud, baud, after_error):
    """Decode 8N1 at another rate. UARTs differ in what they do when a stop bit is low."""
    bits = [bit for byte in data for bit in (0, *(byte >> n & 1 for n in range(8)), 1)]

    def high(time):  # In the receiver's bits.
        at = math.floor(time * sent_baud / baud)
        return at >= len(bits) or bits[at]

    time, heard = 0.0, set()
    while time * sent_baud / baud < len(bits):
        if high(time) or high(time + 0.5):
            time += 1 / 16
            continue
        heard.add(sum(high(time + 1.5 + n) << n for n in range(8)))
        time += 9.5
        if after_error == "takes it for a start bit" and not high(time):
            time -= 0.5
        while after_error == "waits for an edge" and not high(time):
            time += 1 / 16
    return heard


@pytest.mark.parametrize("roomba_baud", [115200, 19200])
def test_the_search_sends_nothing_that_moves_a_roomba(dx, roomba_baud):
    port = NotARobot(lambda written: b"")
    with pytest.raises(InputError, match=r"set serial\.baud"):
        connect(port, dx, SimulatedClock(), PioneerSettings())
    heard = set()
    for data, baud in port.frames:
        for after_error in ("waits for an edge", "takes it for a start bit", "starts at once"):
            for clock_share in (0.98, 1, 1.02):
                heard |= heard_by_uart(data, baud, clock_share * roomba_baud, after_error)
    assert Opcode.START in heard  # So the search is garbled, and the Roomba does listen.
    assert heard.isdisjoint(range(Opcode.SPOT, Opcode.STREAM))  # Cleaning, wheels and brushes.


def test_a_given_baud_rate_is_the_only_one_tried(make_bench):
    bench = make_bench(baud=19200)
    bench.emulator.baud = 9600
    assert_refused(bench, "at 19200 baud")


@pytest.mark.parametrize("lost_commands", [0, 1, 2])
def test_a_session_left_open_is_ended_without_reviving_its_motion(bench, lost_commands):
    bench.open_session()
    bench.send(Command.VEL, 200)
    bench.wait(5)
    stopped_at_m = bench.device.state.travel_m
    write = bench.port.write
    losses = [None] * lost_commands
    bench.port.write = lambda data: losses.pop() if losses else write(data)
    bench.connect()
    assert bench.device.state.travel_m == stopped_at_m
    assert not bench.emulator.motors_enabled


@pytest.mark.parametrize("syncs", [1, 2, 3])
def test_a_handshake_left_half_done_is_started_again(bench, syncs):
    for number in range(syncs):
        bench.send(Command(number))
    bench.connect()
    assert bench.emulator.session.name == "OPEN"


def test_the_handshake_survives_corruption(make_bench):
    for seed in range(40):
        bench = make_bench(seed=seed, corrupt_share=0.03)
        bench.connect()
        assert bench.emulator.motors.straight.top_speed == 250


@pytest.mark.parametrize(
    "reply",
    [
        pytest.param(lambda written: b"", id="silent"),
        pytest.param(lambda written: written, id="echo"),
        pytest.param(lambda written: NOISE.bytes(100), id="noise"),
        pytest.param(lambda written: b"AT+CGMI\r\nOK\r\n", id="modem"),
    ],
)
def test_something_else_on_the_port_is_not_a_robot(dx, reply):
    port, clock = NotARobot(reply), SimulatedClock()
    with pytest.raises(InputError, match="not a robot"):
        connect(port, dx, clock, PioneerSettings())
    assert clock.now_s() < 5.5
    assert port.closed


@pytest.mark.parametrize("subclass", ["p3at-sh", "amigo", "seekur"])
def test_other_models_are_refused_by_name(bench, subclass):
    bench.emulator.model = bench.emulator.model._replace(name=subclass.upper())
    assert_refused(bench, f"'{subclass}'.*p3dx-sh")


def test_a_body_with_another_sonar_ring_is_refused(bench):
    assert_refused(bench, "pusher-pioneer", sonars=Body().sonars)


def test_a_robot_without_bumpers_needs_the_sonar_rule(make_bench):
    assert_refused(make_bench(bumpers=False), "no front bumpers.*--set robot.bump=sonar")
    bench = make_bench(bumpers=False)
    bench.device.ranges_m = (0.12,) * 8
    assert bench.armed_robot(bump="sonar", bump_range_m=0.16).read().bump


def test_bumpers_that_old_firmware_does_not_list_must_be_vouched_for(make_bench):
    assert_refused(make_bench(model="p2de"), "trust_bumpers=true.*robot.bump=sonar")
    bench = make_bench(model="p2de", trust_bumpers=True)
    bench.device.bumper = True
    assert bench.armed_robot().read().bump


def test_bumpers_that_all_read_pressed_are_refused(bench):
    bench.emulator.bumpers_inverted = True
    assert_refused(bench, "inverted")
