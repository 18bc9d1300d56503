"""docs/arduino-protocol.md, held against both the real binary and the Python emulator."""

import math
from itertools import pairwise

import numpy as np
import pytest

from tests.firmware.host import SESSION, Host
from tests.firmware.robots import ROBOTS
from trundle.drivers.arduino.emulator import Board
from trundle.drivers.arduino.framing import frame
from trundle.drivers.arduino.protocol import U16, U32, Info, Kind, Sample, State, Status

OFF = (0, 0)
MODEM_TEXT = b"AT\r\nATE0V1\r\nAT+GCAP\r\n~\x00\x78\xf0~$GPGGA,123519,4807.038,N*47\r\n"

every_rig = pytest.mark.parametrize("name", ["pusher", "stumpy", "cartpole"])


@pytest.fixture(params=["binary", "emulator"])
def plug(request):
    def emulated(name, **options):
        return Host(Board(ROBOTS[name].settings.info(ROBOTS[name].body), **options))

    return request.getfixturevalue("flashed") if request.param == "binary" else emulated


@pytest.fixture
def driving(plug):
    def call(name, **options):
        host = plug(name, **options)
        host.arm()
        host.hold(ROBOTS[name].outputs)
        assert host.board.outputs == ROBOTS[name].outputs
        return host

    return call


@pytest.mark.parametrize(
    ("name", "info"),
    [
        ("pusher", Info(1, 3, 2, 1, 80, 200, "trundle")),
        ("mega", Info(1, 8, 2, 1, 80, 255, "trundle")),
        ("five-sonars", Info(1, 5, 0, 1, 80, 255, "trundle")),
        ("stumpy", Info(2, 0, 1, 0, 80, 0, "ten-chars_")),
        ("cartpole", Info(3, 0, 2, 2, 80, 200, "trundle")),
    ],
)
def test_the_documented_hello_is_answered_with_rig_and_sensors(plug, name, info):
    host = plug(name)
    host.write(bytes.fromhex("00 03 01 01 03 34 12 01 01 01 01 01 01 01 05 DD 9B 69 AA 00"))
    sample = host.sample()
    assert host.infos == [(info, 0x1234)]
    assert (sample.session, sample.applied, len(sample.pings)) == (0x1234, 1, info.sonars)


@pytest.mark.parametrize(("name", "period_ms"), [("mega", 20), ("stumpy", 20), ("cartpole", 5)])
def test_samples_come_unasked_numbered_and_without_drift(plug, name, period_ms):
    host = plug(name)
    host.wait(0.3)
    assert host.samples[0]._replace(time_us=0, pings=()) == Sample()
    assert len(host.samples) >= 300 // period_ms
    for n, sample in enumerate(host.samples):
        assert sample.sequence == n
        assert 0 <= sample.time_us / 1000 - (n + 1) * period_ms < 1.2
    assert host.decoder.bad_frames == 0


@every_rig
def test_nothing_moves_before_hello_and_arm(plug, name):
    host = plug(name)
    host.send(Kind.ARM, session=0)
    host.send(Kind.ARM)
    host.hold(ROBOTS[name].outputs, ticks=2)
    host.send(Kind.HELLO)
    host.hold(ROBOTS[name].outputs, ticks=2)
    sample = host.sample()
    assert (sample.state, sample.refused, host.board.outputs) == (State.DISARMED, 6, OFF)


@every_rig
def test_a_setpoint_expires_and_stays_off_until_armed_again(driving, name):
    host, outputs = driving(name), ROBOTS[name].outputs
    host.wait(0.07)
    assert host.board.outputs == outputs
    host.wait(0.04)
    host.hold(outputs)
    sample = host.sample()
    assert (sample.state, sample.outputs, host.board.outputs) == (State.EXPIRED, OFF, OFF)

    host.send(Kind.ARM, outputs)
    sample = host.sample()
    assert (sample.state, sample.outputs, host.board.outputs) == (State.ARMED, OFF, OFF)
    host.hold(outputs)
    assert (host.sample().outputs, host.board.outputs) == (outputs, outputs)


@every_rig
@pytest.mark.parametrize("kind", [Kind.HELLO, Kind.DISARM])
def test_anyone_can_stop_the_board_and_a_stream_of_drives_does_not_restart_it(driving, name, kind):
    host = driving(name)
    host.send(kind, session=7, seen_us=U32 // 2)
    host.hold(ROBOTS[name].outputs, ticks=2)
    assert (host.sample().state, host.board.outputs) == (State.DISARMED, OFF)


@pytest.mark.parametrize("flaw", ["session", "repeated", "older", "stale", "future"])
def test_a_command_that_is_not_fresh_is_refused_and_renews_nothing(driving, flaw):
    host = driving("cartpole")
    applied = host.sequence
    for kind in [Kind.DRIVE, Kind.ARM] * 4:
        seen_us = host.samples[-1].time_us
        fields = {
            "session": {"session": SESSION + 1},
            "repeated": {"sequence": applied},
            "older": {"sequence": applied - 1},
            "stale": {"seen_us": (seen_us - 100_001) % U32},
            "future": {"seen_us": seen_us + 50_000},
        }
        host.send(kind, (99, 0), **fields[flaw])
        assert host.board.outputs in [(-150, 0), OFF]
        host.wait(0.007)
    sample = host.sample()
    assert (sample.state, sample.applied, sample.refused) == (State.EXPIRED, applied, 8)


def test_a_command_that_is_late_but_within_the_limit_is_obeyed(driving):
    host = driving("cartpole")
    host.send(Kind.DRIVE, (99, 0), seen_us=host.samples[-1].time_us - 85_000)
    assert host.board.outputs == (99, 0)


def test_sequence_numbers_wrap(plug):
    host = plug("cartpole")
    host.sequence = U16 - 4
    host.arm()
    host.hold((50, 0))
    sample = host.sample()
    assert (sample.applied, sample.refused, sample.outputs) == (2, 0, (50, 0))


def test_driving_and_ranging_go_on_through_the_wrap_of_the_clock(driving):
    host = driving("pusher", start_us=U32 - 250_000)
    host.hold((120, -90), ticks=12)
    sample = host.sample()
    assert sample.time_us < host.samples[1].time_us
    assert (sample.state, sample.refused) == (State.ARMED, 0)
    gaps_us = [(b.time_us - a.time_us) % U32 for a, b in pairwise(host.samples[1:])]
    assert gaps_us == pytest.approx([20_000] * len(gaps_us), abs=1200)
    assert [ping.counter for ping in sample.pings] == pytest.approx([host.now_s / 0.099] * 3, abs=1)


@pytest.mark.parametrize(
    ("name", "wanted", "given"),
    [
        ("pusher", (32767, -32768), (200, -200)),
        ("mega", (-256, 256), (-255, 255)),
        ("cartpole", (-32768, 77), (-200, 0)),
        ("cartpole", (201, 0), (200, 0)),
        ("stumpy", (1, 32767), (500, 2500)),
        ("stumpy", (-32768, 1500), (0, 1500)),
    ],
)
def test_outputs_are_limited(plug, name, wanted, given):
    host = plug(name)
    host.arm()
    host.hold(wanted)
    assert (host.sample().outputs, host.board.outputs) == (given, given)


def test_wheels_speed_up_in_steps_and_slow_down_at_once(plug):
    host = plug("pusher")
    host.arm()
    duties = []
    for wanted in (200, 200, 200, 200, 10, 200, -200, -200, 0):
        host.send(Kind.DRIVE, (wanted, -wanted))
        duties.append(host.board.outputs)
    assert duties == [(duty, -duty) for duty in (64, 128, 192, 200, 10, 74, -64, -128, 0)]


@pytest.mark.parametrize(("switch", "toward"), [(0b01, -100), (0b10, 100)])
def test_a_limit_switch_stops_the_cart_and_lets_it_drive_away(plug, switch, toward):
    host = plug("cartpole")
    host.arm()
    host.send(Kind.DRIVE, (toward, 0))
    assert host.board.outputs == (toward, 0)
    host.board.set_switches(switch)
    host.wait(0.008)
    assert host.board.outputs == OFF
    host.send(Kind.DRIVE, (toward, 0))
    assert (host.board.outputs, host.sample().switches) == (OFF, switch)
    host.send(Kind.DRIVE, (-toward, 0))
    assert host.board.outputs == (-toward, 0)


@pytest.mark.parametrize(
    ("times_ms", "pressed", "presses"),
    [
        pytest.param([3, 0], 0, 0, id="glitch"),
        pytest.param([8, 0], 0, 1, id="between two samples"),
        pytest.param([2, 2, 2, 2, 30, 2, 2, 2, 2, 0], 0, 1, id="bouncing"),
        pytest.param([20, 20, 20, 0], 0, 2, id="twice"),
        pytest.param([300], 1, 1, id="jammed"),
    ],
)
def test_the_bumper_is_debounced_and_counted(plug, times_ms, pressed, presses):
    host = plug("pusher")
    for n, time_ms in enumerate(times_ms):  # Closed and open by turns.
        host.board.set_switches(1 - n % 2)
        host.wait(time_ms / 1000)
    host.wait(0.01)
    sample = host.sample()
    assert (sample.switches, sample.presses) == (pressed, presses)


@pytest.mark.parametrize("name", ["pusher", "mega", "cartpole"])
def test_encoders_count_both_ways_wrap_and_outlast_a_hello(plug, name):
    host = plug(name)
    for counts, reported in [([37, -5], (37, U16 - 5)), ([-2, 90], (U16 - 2, 90))]:
        host.board.counts = counts
        host.wait(0.02)
        host.send(Kind.HELLO)
        assert host.sample().counts == reported


@pytest.mark.parametrize("name", ["mega", "five-sonars"])
def test_each_sonar_reports_its_own_echo_or_why_it_has_none(plug, name):
    host = plug(name)
    board, sonars = host.board, host.board.info.sonars
    assert host.samples[0].pings[-1] == (Status.NONE, 0, 0)
    board.echoes_us = [120, math.inf, 5000, 29_000, 31_000, 1000, 2000, 12_345][:sonars]
    board.dead_sonars = {2}
    host.wait((sonars + 1) * 0.034)
    valid, silent, failed = Status.VALID, Status.NO_ECHO, Status.FAILED
    statuses, counters, widths_us = zip(*host.sample().pings, strict=True)
    assert statuses == (valid, silent, failed, valid, silent, valid, valid, valid)[:sonars]
    assert widths_us == pytest.approx((120, 0, 0, 29_000, 0, 1000, 2000, 12_345)[:sonars], abs=20)

    host.wait(sonars * 0.034)  # The ranges are the same, and the counters show that they are new.
    assert all(ping.counter > old for ping, old in zip(host.sample().pings, counters, strict=True))


def test_a_frame_damaged_at_any_byte_is_dropped_and_the_next_is_obeyed(driving):
    host = driving("cartpole")
    for at in range(1, 19):
        for damage in ("dropped", "flipped", "inserted"):
            good = host.framed(Kind.DRIVE, (111, 0))
            patch = {"dropped": [], "flipped": [good[at] ^ 0x10], "inserted": [good[at], 0x55]}
            host.write(good[:at] + bytes(patch[damage]) + good[at + 1 :])
            assert host.board.outputs != (111, 0)
            host.send(Kind.DRIVE, (at, 0))
            assert host.board.outputs == (at, 0)
    assert host.sample().bad_frames >= 18 * 3


def test_a_frame_may_come_one_byte_at_a_time(driving):
    host = driving("cartpole")
    for byte in host.framed(Kind.DRIVE, (42, 0)):
        host.write(bytes([byte]))
    assert host.board.outputs == (42, 0)


def test_text_and_intact_frames_that_are_no_commands_are_counted_and_ignored(driving):
    host = driving("cartpole")
    payloads = [bytes([kind]) + bytes(12) for kind in (0, 5, 0x82)] + [b"\4" * 12, b"\4" * 14]
    host.write(MODEM_TEXT + b"".join(map(frame, payloads)) + bytes(9))
    sample = host.sample()
    assert (sample.state, sample.outputs) == (State.ARMED, (-150, 0))
    assert (sample.bad_frames, sample.refused) == (2 + len(payloads), 0)


def test_a_command_glued_to_noise_is_dropped_however_long_the_noise(driving):
    host = driving("cartpole")
    for noise_bytes in (1, 256):  # The second would wrap a byte that counted them.
        host.write(b"x" * noise_bytes + host.framed(Kind.DISARM)[1:])
    assert host.sample().state == State.ARMED


@every_rig
def test_a_reboot_shows_in_the_samples_and_leaves_the_board_disarmed(driving, name):
    host = driving(name)
    host.board.reboot()
    host.send(Kind.ARM, seen_us=0)
    host.hold(ROBOTS[name].outputs, ticks=2)
    sample = host.sample()
    assert (sample.session, sample.state, host.board.outputs) == (0, State.DISARMED, OFF)
    assert sample.time_us < 100_000


@every_rig
@pytest.mark.parametrize("seed", range(4))
def test_random_bytes_move_nothing_and_leave_the_board_working(plug, name, seed):
    host, rng = plug(name), np.random.default_rng(seed)
    for _ in range(60):
        noise = rng.bytes(rng.integers(1, 60))
        small = bytes(rng.integers(1, 20, 18).tolist())  # A command's size, and nearly valid COBS.
        host.write([noise, frame(noise), b"\0" + small + b"\0"][rng.integers(3)])
        assert host.board.outputs == OFF
    host.arm()
    host.hold(ROBOTS[name].outputs)
    assert host.board.outputs == ROBOTS[name].outputs
    assert [sample.sequence for sample in host.samples] == list(range(len(host.samples)))
