import math

import pytest

from trundle.drivers.mock import Cue, MockPusher
from trundle.robot.pusher import Body, Move


def test_scripted_readings_go_in_and_commands_come_out():
    cues = [Cue(), Cue(gates="..NNf...", bump=True), Cue(stuck=True), Cue(ranges_m=[0.5] * 8)]
    with MockPusher(cues) as robot:
        robot.arm()
        readings = [robot.reset(), *map(robot.step, (0, 0, Move.LEFT_45, 0))]
        assert robot.motors_on
    assert list(map(str, readings)) == [
        "........",
        "..NNF... BUMP",
        "........ STUCK",
        "FFFFFFFF",
        "........",
    ]
    assert robot.moves == [Move.FORWARD, Move.FORWARD, Move.LEFT_45, Move.FORWARD]
    assert sum(0.1 * turn for _, turn in robot.setpoints) == pytest.approx(math.pi / 4)
    assert robot.setpoints[-1] == (0, 0)
    assert not robot.motors_on


def test_a_scripted_bump_works_under_the_sonar_rule():
    with MockPusher([Cue(bump=True), Cue(gates="NNNNNNNN")], Body(bump="sonar")) as robot:
        assert [robot.reset().bump, robot.reset().bump] == [True, False]
