"""One contract for Stumpy on every backend, and what the robot does with a device's faults."""

import math

import numpy as np
import pytest
from pydantic import ValidationError

from trundle.drivers.mock.stumpy import MockStumpy
from trundle.launch import Launch, open_robot
from trundle.robot import InputError, NotArmedError, RobotFault, SimulatedClock
from trundle.robot.errors import Halted
from trundle.robot.limits import Limits
from trundle.robot.stumpy import Angles, Body, Crawler, Move, Pose, Sample, StumpyRobot


@pytest.fixture(params=["fast", "bullet", "mock"])
def robot(request):
    with open_robot(Launch("stumpy", backend=request.param)) as robot:
        yield robot


def test_it_moves_only_while_armed_and_open(robot):
    with pytest.raises(NotArmedError):
        robot.step(Move.RAISE)
    robot.arm()
    robot.halt()
    with pytest.raises(Halted):
        robot.step(Move.RAISE)
    robot.arm()
    assert robot.step(Move.RAISE).action == Move.RAISE
    robot.close()
    with pytest.raises(NotArmedError, match="closed"):
        robot.step(Move.RAISE)


@pytest.mark.parametrize("action", [4, -1, math.nan])
def test_a_bad_action_is_refused_and_disarms(robot, action):
    robot.arm()
    with pytest.raises(InputError, match="not an action"):
        robot.step(action)
    assert not robot.armed


def test_each_move_turns_one_joint_one_place_as_far_as_its_end(robot):
    robot.arm()
    for move in [Move.RAISE, Move.RETRACT] * 4:
        robot.step(move)
    moves = [Move.RAISE, Move.RETRACT, Move.LOWER, Move.EXTEND, Move.EXTEND]
    readings = [robot.step(move) for move in moves]
    assert [reading.pose for reading in readings] == [(4, 0), (4, 0), (3, 0), (3, 1), (3, 2)]
    assert [reading.action for reading in readings] == moves
    assert robot.read() == readings[-1]


def test_a_reset_starts_the_measure_afresh_and_only_a_simulator_poses_the_arm(robot):
    robot.arm()
    for move in [Move.LOWER] * 4 + [Move.EXTEND, Move.RETRACT]:
        poses = {robot.step(move).pose}
    for _ in range(4):
        reading = robot.reset()
        assert (reading.action, reading.travel_m, robot.measures()) == (-1, 0, (0,))
        poses.add(reading.pose)
    assert (len(poses) == 1) == isinstance(robot, MockStumpy)


def test_the_mock_plays_its_script_and_records_its_moves():
    robot = MockStumpy([0.25, -0.5])
    robot.arm()
    readings = [robot.step(Move.EXTEND) for _ in range(3)]
    assert [reading.travel_m for reading in readings] == [0.25, -0.5, 0.25]
    assert str(readings[-1]) == "pose 0,3 +250.0 mm"
    assert robot.moves == [Move.EXTEND] * 3


def test_the_tip_keeps_to_the_speed_limit():
    body = Body().limited_to(Limits(speed_m_per_s=0.05))
    robot = MockStumpy(body=body)
    robot.arm()
    robot.step(Move.RAISE)
    tips_m = [body.tip_m(angles) for angles in (body.angles(Pose(0, 0)), *robot.setpoints)]
    assert 0.02 < np.linalg.norm(np.diff(tips_m, axis=0), axis=1).max() / 0.02 <= 0.05


@pytest.mark.parametrize("travel_m", [math.nan, math.inf])
def test_a_broken_encoder_is_a_fault_that_unpowers_the_servos(travel_m):
    robot = MockStumpy([travel_m])
    robot.arm()
    with pytest.raises(RobotFault, match="not a finite number"):
        robot.step(Move.RAISE)
    assert not robot.motors_on


class Silent(Crawler):
    """Its latest sample never changes. `on_drive` is called at every tick."""

    period_s = 0.02

    def __init__(self, on_drive=lambda angles: None):
        self.on_drive = on_drive

    def drive(self, angles):
        self.on_drive(angles)

    def sample(self):
        return Sample(0.0, Angles(0.0, -math.pi / 2), 0.0)


def test_a_stale_sample_is_never_taken_for_a_reading():
    robot = StumpyRobot(Silent(), Body(), SimulatedClock())
    robot.arm()
    with pytest.raises(RobotFault, match="has not reported"):
        robot.step(Move.RAISE)


def test_a_halt_cuts_a_move_short_at_the_next_tick():
    ticks = []
    device = Silent(lambda angles: (ticks.append(angles), robot.halt()))
    robot = StumpyRobot(device, Body(), SimulatedClock())
    robot.arm()
    with pytest.raises(Halted):
        robot.step(Move.RAISE)
    assert len(ticks) == 1


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"elbow_deg": [-90, -120]}, "lowest to highest"),
        ({"elbow_deg": [-90, -90]}, "each once"),
        ({"elbow_deg": [-90, math.nan]}, "finite"),
        ({"shoulder_z_m": 0.5}, "must reach the floor"),
        ({"upper_arm_m": 0.02}, "behind the skid"),
        ({"shoulder_deg": [-40, 45], "elbow_deg": [-10, 0]}, "elbow would hit the floor"),
    ],
)
def test_a_body_that_cannot_crawl_is_refused(settings, cause):
    with pytest.raises(ValidationError, match=cause):
        Body(**settings)
