"""The emulator against the manuals, without the driver."""

import math

import numpy as np
import pytest
from pydantic import ValidationError

from trundle.drivers.pioneer import PioneerSettings, emulate
from trundle.drivers.pioneer.protocol import MOTORS_FLAG, Command, decode_subclass
from trundle.robot.pusher import Body


def keep_alive(bench, duration_s):
    sips = []
    for _ in range(round(duration_s / 0.5)):
        bench.send(Command.PULSE)
        sips += bench.sips(0.485)
    return sips


def test_it_synchronises_only_in_order_and_ignores_stray_text(bench):
    bench.port.write(b"WMS2\r")
    bench.send(Command.SYNC1)
    assert bench.payloads(0.2) == []
    for command in (Command.SYNC0, Command.SYNC1, Command.SYNC2):
        bench.send(command)
    *echoes, identity = bench.payloads(1)
    assert (echoes, decode_subclass(identity)) == ([b"\0", b"\1"], "p3dx-sh")


def test_motors_are_off_after_open(bench):
    bench.open_session(enable=False)
    bench.send(Command.VEL, 200)
    assert not bench.sips(1)[-1].flags & MOTORS_FLAG
    assert bench.device.state.travel_m == 0


def test_close_switches_everything_off_and_waits_for_sync0(bench):
    bench.open_session()
    bench.send(Command.CLOSE, 1)
    bench.payloads(0.1)
    assert not bench.emulator.motors_enabled
    bench.send(Command.SYNC0)
    assert bench.payloads(1) == [b"\0"]


def test_speed_ramps_up_to_its_cap_and_the_sips_say_moving(bench):
    bench.open_session()
    assert not bench.sips(0.2)[-1].moving
    for command, argument in ((Command.SETA, 200), (Command.SETV, 250), (Command.VEL, 900)):
        bench.send(command, argument)
    bench.wait(0.5)
    assert bench.device.speed_m_per_s == pytest.approx(0.1, abs=0.005)
    assert bench.sips(1.2)[-1].moving
    assert bench.device.speed_m_per_s == pytest.approx(0.25)


def test_a_turn_does_not_cancel_forward_motion(bench):
    bench.open_session()
    bench.send(Command.VEL, 100)
    bench.send(Command.RVEL, 10)
    sip = bench.sips(1)[-1]
    assert (sip.left_mm_per_s, sip.right_mm_per_s) == (69, 131)


def test_the_watchdog_stops_the_robot_and_any_packet_revives_it(bench):
    bench.open_session()
    bench.send(Command.VEL, 100)
    assert bench.sips(1.9)[-1].moving
    assert not bench.sips(1)[-1].moving
    assert keep_alive(bench, 1)[-1].left_mm_per_s == 100


def test_move_head_and_dhead_end_at_their_goals(bench):
    bench.open_session()
    bench.send(Command.MOVE, 300)
    assert keep_alive(bench, 3)[-1].x == 300
    bench.send(Command.HEAD, 270)
    assert keep_alive(bench, 3)[-1].heading == -1024
    bench.send(Command.DHEAD, 45)
    sips = keep_alive(bench, 3)
    assert sips[2].heading < sips[2].heading_setpoint == sips[-1].heading == -512
    assert bench.device.state.heading_rad == pytest.approx(math.radians(-45))


def test_two_or_three_sonars_come_in_each_sip_until_they_are_switched_off(bench):
    bench.open_session()
    sips = bench.sips(1)
    assert {len(sip.sonars) for sip in sips[1:]} == {2, 3}
    fired = [sonar for sip in sips for sonar, _ in sip.sonars]
    assert set(np.diff(fired) % 8) == {1}
    bench.send(Command.SONAR, 0)
    assert bench.sips(0.5)[-1].sonars == ()


@pytest.mark.parametrize("fitted", [True, False])
def test_bumpers_report_only_if_fitted(make_bench, fitted):
    bench = make_bench(bumpers=fitted)
    bench.device.bumper = True
    bench.open_session()
    assert bool(bench.sips(0.3)[-1].front_bumpers) == fitted


@pytest.mark.parametrize(("model", "stops"), [("p3dx", True), ("p2dx", False)])
def test_contact_stops_newer_firmware_by_default(make_bench, model, stops):
    bench = make_bench(model=model)
    bench.device.bumper = True
    bench.open_session()
    bench.send(Command.VEL, 100)
    sip = bench.sips(0.8)[-1]
    assert (sip.left_stalled, sip.moving) == (stops, not stops)


def test_a_stall_comes_late_and_is_retried_until_stop(bench):
    bench.device.wall_m = 0.0
    bench.open_session()
    bench.send(Command.VEL, 200)
    stalls = "".join(".S"[sip.right_stalled] for sip in keep_alive(bench, 2.5))
    assert stalls.startswith("....")
    assert "SSS.....SSS" in stalls
    bench.send(Command.STOP)
    assert not bench.sips(1)[-1].right_stalled


@pytest.mark.parametrize(("model", "x"), [("p2dx", 32768 - 100), ("p3dx-sh", 65536 - 84)])
def test_only_p2os_sends_positions_in_15_bits(make_bench, model, x):
    bench = make_bench(model=model)
    bench.open_session()
    bench.send(Command.MOVE, -84)
    assert bench.sips(1.9)[-1].x == x


def test_commands_are_corrupted_too(make_bench):
    bench = make_bench(corrupt_share=1)
    bench.open_session()
    assert not bench.emulator.motors_enabled


def test_a_device_with_another_period_is_refused(bench):
    bench.device.period_s = 0.1
    with pytest.raises(ValueError, match=r"period_s=0\.02"):
        emulate(bench.device, Body(), bench.settings, np.random.default_rng(0))


@pytest.mark.parametrize(
    ("table", "message"),
    [({"baud": 4800}, "9600"), ({"emulator": {"model": "p3dxsh"}}, "Did you mean 'p3dx-sh'")],
)
def test_bad_settings_name_the_good_ones(table, message):
    with pytest.raises(ValidationError, match=message):
        PioneerSettings(**table)
