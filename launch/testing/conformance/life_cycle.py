"""What every robot does, whatever its rig."""

import math

import pytest

from trundle.launch.testing.bench import Bench
from trundle.robot import InputError, NotArmedError
from trundle.robot.errors import Halted


def test_it_starts_disarmed(trundle_bench: Bench) -> None:
    robot = trundle_bench.robot
    assert not robot.armed
    with pytest.raises(NotArmedError):
        robot.step(0)


def test_a_reading_names_the_action_applied(trundle_bench: Bench) -> None:
    robot = trundle_bench.robot
    robot.arm()
    assert robot.reset().action == -1
    for action in range(len(trundle_bench.config.rig.actions)):
        reading = robot.step(action)
        assert reading.action == action
        assert robot.read() == reading
    assert len(robot.measures()) == len(trundle_bench.config.rig.measures)


def test_a_bad_action_is_refused_and_disarms(trundle_bench: Bench) -> None:
    robot, actions = trundle_bench.robot, len(trundle_bench.config.rig.actions)
    for action in (actions, -1, 1.5, math.nan, math.inf, None, "forward"):
        robot.arm()
        with pytest.raises(InputError, match="not an action"):
            robot.step(action)
        assert not robot.armed


def test_a_halt_latches_until_the_next_arm(trundle_bench: Bench) -> None:
    robot = trundle_bench.robot
    robot.arm()
    robot.reset()
    robot.halt()
    for _ in range(2):
        with pytest.raises(Halted):
            robot.step(0)
    robot.arm()
    assert robot.step(1).action == 1


def test_a_closed_robot_refuses_everything(trundle_bench: Bench) -> None:
    robot = trundle_bench.robot
    robot.arm()
    robot.close()
    robot.close()
    for call in (robot.arm, robot.reset, lambda: robot.step(0)):
        with pytest.raises(NotArmedError, match="closed"):
            call()
