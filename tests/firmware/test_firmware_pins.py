"""What only the real binary can show: its pins and its timing, under simavr."""

from itertools import pairwise

import numpy as np
import pytest

from tests.firmware.bench import BYTE_S, QUADRATURE
from tests.firmware.host import Host
from tests.firmware.robots import ROBOTS
from trundle.drivers.arduino.protocol import U16, U32, Kind, State, Status

OFF = (0, 0)
TARGET_S = 0.1
STEP_S = 0.0005

every_build = pytest.mark.parametrize("name", ["pusher", "mega", "stumpy", "cartpole"])


@pytest.fixture
def driving(flashed):
    def call(name, **options):
        host = flashed(name, **options)
        host.arm()
        host.hold(ROBOTS[name].outputs)
        assert host.board.outputs == ROBOTS[name].outputs
        host.commanded_s = host.board.received_s
        return host

    return call


def stop_time_s(host):
    """Return the time from the last valid command until a motor or servo pin was last high."""
    board, on_s = host.board, host.now_s
    while host.now_s < host.commanded_s + 1.5 * TARGET_S:
        host.wait(STEP_S)
        if any(board.chip.duty(pwm) for pwm, _, _ in board.pins.motors):
            on_s = host.now_s + STEP_S
    took_s = max([on_s, *(sum(pulses[-1]) for pulses in board.servo_pulses)]) - host.commanded_s
    print(f"pins off after {1000 * took_s:.1f} ms")
    return took_s


@every_build
def test_the_pins_go_off_within_100_ms_of_the_last_command(driving, name):
    host = driving(name)
    chip = host.board.chip
    assert 0.06 < stop_time_s(host) < TARGET_S
    assert all(chip.duty(in1) == chip.duty(in2) for _, in1, in2 in host.board.pins.motors)
    assert not chip.resets_s


@pytest.mark.parametrize("name", ["mega", "cartpole"])
@pytest.mark.parametrize("traffic", ["text", "damaged", "repeated", "stale", "zeros"])
def test_a_flood_of_other_traffic_does_not_put_off_the_stop(driving, name, traffic):
    host, outputs = driving(name), ROBOTS[name].outputs
    data = {
        "text": b"AT+CGMI\r\n",
        "damaged": host.framed(Kind.DRIVE, outputs)[:-2] + b"\0",
        "repeated": host.framed(Kind.DRIVE, outputs, sequence=host.sequence - 2),
        "stale": host.framed(Kind.DRIVE, outputs, seen_us=U32 - 1_000_000),
        "zeros": b"\0",
    }[traffic]
    host.board.receive(data * round(0.15 / BYTE_S / len(data)))
    assert 0.079 < stop_time_s(host) < 0.083
    assert not host.board.chip.resets_s


@pytest.mark.parametrize("before_wrap_ms", [110, 150, 180])
def test_the_stop_is_on_time_when_the_clock_wraps(driving, before_wrap_ms):
    host = driving("cartpole", start_us=U32 - 1000 * before_wrap_ms)
    assert 0.079 < stop_time_s(host) < 0.083
    assert host.samples[-1].time_us < host.samples[1].time_us


@every_build
@pytest.mark.parametrize("interrupts", [False, True])
def test_the_watchdog_ends_a_hang_at_the_worst_moment_in_time(driving, name, interrupts):
    host = driving(name)
    host.wait(host.commanded_s + 0.079 - host.now_s)
    host.board.chip.hang(interrupts)
    assert stop_time_s(host) < TARGET_S
    sample = host.sample()
    assert (len(host.board.chip.resets_s), sample.session, sample.state) == (1, 0, State.DISARMED)


@every_build
def test_no_motor_pin_is_high_or_pulled_up_from_reset_until_a_drive(driving, name):
    host = driving(name)
    chip, pins = host.board.chip, host.board.pins
    enables = [pwm for pwm, _, _ in pins.motors] + list(pins.servos)
    host.board.reboot()
    for _ in range(400):  # Through the start-up code and setup().
        host.wait(5e-6)
        assert not any(map(chip.duty, enables))
    host.sample()
    host.arm()
    assert host.sample().state == State.ARMED
    assert all(chip.is_output(pin) and not chip.duty(pin) for pin in enables)


def test_commands_that_waited_in_a_blocked_line_move_nothing(driving):
    host = driving("pusher")
    backlog = [host.framed(kind, (200, 200)) for kind in [Kind.DRIVE, Kind.ARM] * 10]
    host.wait(0.2)
    host.board.receive(b"".join(backlog))
    for _ in range(50):
        host.wait(0.001)
        assert host.board.outputs == OFF
    assert host.sample().refused == len(backlog)


def test_more_answers_than_the_line_can_carry_do_not_block_the_loop(flashed):
    host = flashed("mega")
    host.write(b"".join(host.framed(Kind.HELLO) for _ in range(100)))
    host.wait(0.01)
    sample = host.sample()
    assert (sample.applied, sample.bad_frames, host.decoder.bad_frames) == (100, 0, 0)
    assert not host.board.chip.resets_s


@pytest.mark.parametrize(
    ("name", "counts", "switches"), [("stumpy", (30, 0), 0), ("cartpole", (30, 40), 0b10)]
)
def test_the_small_rigs_also_work_on_a_mega(bench, name, counts, switches):
    rig, body, settings, outputs = ROBOTS[name]
    host = Host(bench(rig, body, settings.model_copy(update={"board": "mega"})))
    host.board.counts = list(counts)
    host.board.set_switches(switches)
    host.arm()
    host.hold(outputs)
    sample = host.sample()
    assert (host.board.outputs, sample.counts, sample.switches) == (outputs, counts, switches)


def test_sonars_fire_in_turn_at_least_33_ms_apart(flashed):
    host = flashed("mega")
    host.board.echoes_us = [600] * 8  # An early echo must not bring the next ping forward.
    host.wait(0.55)
    pings = sorted((p.rose_s, n) for n, pulses in enumerate(host.board.triggers) for p in pulses)
    assert [sonar for _, sonar in pings[:16]] == [*range(8), *range(8)]
    gaps_s = [after[0] - before[0] for before, after in pairwise(pings)]
    assert 0.033 <= min(gaps_s) <= max(gaps_s) < 0.036


def test_a_pulse_on_another_sonars_line_is_not_taken_for_an_echo(flashed):
    host = flashed("pusher")
    board = host.board
    board.dead_sonars = {1}
    for time_s, level in [(0.04, 1), (0.045, 0)]:  # In the slot of sonar 1.
        board.chip.at(time_s, board.chip.drive, board.pins.sonars[2][1], level)
    host.wait(0.05)
    assert [ping.status for ping in host.sample().pings[1:]] == [Status.FAILED, Status.NONE]


@pytest.mark.parametrize("level", [0, 1])
def test_stuck_echo_lines_are_reported_and_do_not_put_off_the_stop(driving, level):
    host = driving("pusher")
    board = host.board
    board.dead_sonars = {0, 1, 2}
    host.hold((120, -90), ticks=2)
    for _, echo in board.pins.sonars[:3]:
        board.chip.drive(echo, level)
    fired = sum(map(len, board.triggers))
    host.commanded_s = board.received_s
    assert 0.079 < stop_time_s(host) < 0.083
    assert [ping.status for ping in host.sample().pings] == [Status.FAILED] * 3
    assert (sum(map(len, board.triggers)) == fired) == bool(level)


def test_an_echo_line_that_stays_high_for_180_ms_gives_no_phantom_range(flashed):
    host = flashed("pusher")
    host.board.echoes_us = [3000, 180_000, 3000]
    host.wait(0.06)
    host.board.echoes_us[1] = 3000
    host.wait(0.2)
    results = list(dict.fromkeys(sample.pings[1] for sample in host.samples))
    statuses = [Status.NONE, Status.NO_ECHO, Status.FAILED, Status.VALID]
    assert [ping.status for ping in results] == statuses
    assert [ping.echo_us for ping in results] == pytest.approx([0, 0, 0, 3000], abs=20)


def test_no_edge_is_lost_at_40_000_a_second_on_both_encoders_while_driving(driving):
    host = driving("cartpole")
    host.board.counts = [4000, -4000]
    host.hold((-150, 0), ticks=5)
    sample = host.sample()
    assert (sample.counts, sample.state, sample.bad_frames) == ((4000, U16 - 4000), State.ARMED, 0)


@pytest.mark.parametrize("direction", [1, -1])
def test_two_edges_that_come_at_once_are_both_counted(flashed, direction):
    host = flashed("cartpole")
    for count in (1, 3, 5, 6):
        levels = QUADRATURE[direction * count % 4]
        for pin, level in zip(host.board.pins.encoders[0], levels, strict=True):
            host.board.chip.drive(pin, level)
        host.wait(0.001)
    assert host.sample().counts[0] == direction * 6 % U16


def test_a_storm_of_interrupts_from_a_noisy_encoder_does_not_put_off_the_stop(driving):
    host = driving("cartpole")
    chip, (pin, _) = host.board.chip, host.board.pins.encoders[0]
    for edge in range(20_000):  # Faster than the interrupt can return.
        chip.at(chip.now_s + edge * 5e-6, chip.drive, pin, edge % 2)
    assert stop_time_s(host) < TARGET_S


def test_servo_pulses_come_every_20_ms_and_none_is_cut_short(flashed):
    host = flashed("stumpy")
    host.send(Kind.HELLO)
    for phase_ms in range(0, 20, 2):
        host.send(Kind.ARM)
        host.hold((2500, 2500), ticks=2)
        host.wait(0.04 - (host.now_s + 0.002 - phase_ms / 1000) % 0.02)
        host.send(Kind.DISARM)
    for pulses in host.board.servo_pulses:
        assert len(pulses) >= 20
        assert {round(1e6 * pulse.width_s) for pulse in pulses} == {2500}
        assert min(round(1e6 * (b.rose_s - a.rose_s)) for a, b in pairwise(pulses)) == 20_000


@every_build
def test_random_commands_among_noise_never_pass_the_limits_or_upset_the_chip(flashed, name):
    host, rng = flashed(name), np.random.default_rng(0)
    top = 2500 if name == "stumpy" else host.board.info.max_duty
    host.arm()
    for _ in range(300):
        kind = rng.choice(list(Kind), p=[0.03, 0.15, 0.8, 0.02])
        outputs = rng.integers(-(2**15), 2**15, 2).tolist()
        host.write(rng.bytes(rng.integers(30)) + host.framed(kind, outputs))
        assert max(map(abs, host.board.outputs)) <= top
    assert max(abs(sample.outputs[0]) for sample in host.samples) == top
    assert not host.board.chip.resets_s
    assert host.board.chip.spare_ram_bytes() > 1000
