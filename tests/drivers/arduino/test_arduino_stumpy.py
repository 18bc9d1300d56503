"""Stumpy's servos and encoder, through the emulated board."""

import math

import pytest

from trundle.robot.stumpy import Move

STROKE = [Move.LOWER] * 4 + [Move.RETRACT] * 4
REVERSED = {
    "serial.us_per_deg": [-10, -9],
    "serial.zero_us": [1650, 700],
    "serial.encoder_sign": -1,
}


@pytest.mark.parametrize("settings", [{}, REVERSED])
def test_the_arm_goes_where_it_is_sent_and_the_encoder_gives_the_travel(make_desk, settings):
    desk = make_desk("stumpy-arduino", settings)
    robot = desk.armed()
    assert list(map(math.degrees, desk.truth.sample().angles)) == pytest.approx([45, -60], abs=0.1)
    start_m = desk.truth.true_x_m()
    travel_m = sum(robot.step(move).travel_m for move in STROKE)
    degrees = list(map(math.degrees, desk.truth.sample().angles))
    assert degrees == pytest.approx([-15, -120], abs=0.1)
    assert travel_m == pytest.approx(desk.truth.true_x_m() - start_m, abs=2e-4)
    assert travel_m > 0.02


def test_the_servos_get_no_pulses_until_armed_or_once_disarmed(make_desk):
    desk = make_desk("stumpy-arduino")
    robot = desk.connect()
    robot.idle()
    assert desk.board.outputs == (0, 0)
    robot.arm()
    assert desk.board.outputs == (1800, 1800)
    robot.disarm()
    assert desk.board.outputs == (0, 0)
