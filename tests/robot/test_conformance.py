"""One contract, in types and in physics, for every backend and for very different bodies."""

import math
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np
import pytest

from trundle.launch import Launch
from trundle.launch.config.config import configure
from trundle.launch.wiring.backends import connect
from trundle.launch.wiring.streams import streams
from trundle.robot import InputError, NotArmedError, RobotFault
from trundle.robot.errors import Halted
from trundle.robot.pusher import Move

SMALL = {
    "robot": {"radius_m": 0.08, "mass_kg": 1.0, "drive_force_n": 4.0, "step_m": 0.06},
    "robot.near_m": 0.25,
    "robot.far_m": 0.5,
    "world": {"length_m": 3.0, "width_m": 2.0, "boxes": 6, "box_size_m": 0.2, "box_mass_kg": 0.3},
    "world.floor_friction": 0.7,
    "world.wall_margin_m": 0.3,
    "world.obstacles": [{"x_m": 0.6, "y_m": 0, "length_m": 0.5, "width_m": 0.1, "angle_deg": 30}],
}
SIMULATED = {
    "fast": ("pusher", {"backend": "fast"}, {}),
    "bullet": ("pusher", {"backend": "bullet"}, {}),
    "small-fast": ("pusher", {"backend": "fast"}, SMALL),
    "small-bullet": ("pusher", {"backend": "bullet"}, SMALL),
    "pioneer-fast": ("pusher-pioneer", {"backend": "fast"}, {}),
    "pioneer-bullet": ("pusher-pioneer", {"backend": "bullet"}, {}),
    "pioneer-serial": ("pusher-pioneer", {"port": "emulator"}, {}),
}
EVERY = {**SIMULATED, "mock": ("pusher", {"backend": "mock"}, {})}


class Bench(NamedTuple):
    robot: object
    floor: object
    body: object
    room: object


@pytest.fixture
def open_bench():
    with ExitStack() as cleanup:

        def call(name, seed=0, **world):
            file, where, settings = EVERY[name]
            if world:  # A bare room.
                world |= {"boxes": 0, "obstacles": []}
                settings = settings | {f"world.{key}": value for key, value in world.items()}
            config = configure(Launch(file, **where, settings=settings))
            connection = connect(config, streams(seed, False), cleanup)
            floor = getattr(connection.model or connection.scene, "floor", None)
            return Bench(connection.robot, floor, config.rig.body, config.rig.world)

        yield call


@pytest.fixture(params=EVERY)
def robot(request, open_bench):
    return open_bench(request.param).robot


def test_it_starts_disarmed(robot):
    robot.reset()
    with pytest.raises(NotArmedError):
        robot.step(Move.FORWARD)


def test_a_reading_is_typed_and_names_the_move_applied(robot):
    robot.arm()
    assert robot.reset().action == -1
    for move in Move:
        reading = robot.step(move)
        assert reading.action == move
        assert robot.read() == reading
        assert len(reading.ranges_m) == len(reading.near) == len(reading.far) == 8
        assert type(reading.bump) is type(reading.stuck) is bool
        assert 0 <= reading.bits < 2**18


@pytest.mark.parametrize("action", [5, -1, 1.5, math.nan, math.inf, None, "forward"])
def test_a_bad_action_is_refused_and_disarms(robot, action):
    robot.arm()
    with pytest.raises(InputError, match="not an action"):
        robot.step(action)
    assert not robot.armed


def test_a_halt_latches_until_the_next_arm(robot):
    robot.arm()
    robot.reset()
    robot.halt()
    for _ in range(2):
        with pytest.raises(Halted):
            robot.step(Move.FORWARD)
    robot.arm()
    assert robot.step(Move.LEFT_22).action == Move.LEFT_22


def test_a_closed_robot_refuses_everything(robot):
    robot.arm()
    robot.close()
    robot.close()
    for call in (robot.arm, robot.reset, lambda: robot.step(Move.FORWARD)):
        with pytest.raises(NotArmedError, match="closed"):
            call()


@pytest.mark.parametrize("name", ["bullet", "pioneer-serial", "mock"])
@pytest.mark.parametrize("speeds", [(math.nan, 0), (math.inf, 0), (0, -math.inf)])
def test_a_speed_that_is_not_finite_is_a_fault(open_bench, name, speeds):
    robot = open_bench(name).robot
    robot.arm()
    with pytest.raises(RobotFault, match="speed"):
        robot.drive(*speeds)
    assert not robot.armed


@pytest.mark.parametrize("name", ["bullet", "pioneer-serial"])
def test_an_oversized_speed_is_capped(open_bench, name):
    robot, floor, body, _ = open_bench(name, length_m=60, width_m=60)
    robot.arm()
    robot.reset()
    start = floor.pose.copy()
    for _ in range(20):
        robot.drive(32.768, 0)  # Just past the Pioneer's 16 bits, in mm/s.
    robot.step(Move.LEFT_22)
    assert 0.3 < math.dist(floor.pose[:2], start[:2]) < 2.2 * body.speed_m_per_s


@pytest.mark.parametrize("name", SIMULATED)
def test_moves_have_their_stated_size_and_sign(open_bench, name):
    robot, floor, body, _ = open_bench(name, length_m=60, width_m=60)
    robot.arm()
    robot.reset()
    for move, degrees in zip(Move, (0, 22, -22, 45, -45), strict=True):
        x, y, heading = floor.pose
        assert not robot.step(move).stuck
        ahead_m = body.step_m * (move == Move.FORWARD)
        goal = (x + ahead_m * math.cos(heading), y + ahead_m * math.sin(heading))
        assert math.dist(floor.pose[:2], goal) < 0.1 * body.step_m
        turned = math.remainder(floor.pose[2] - heading, math.tau)
        assert math.degrees(turned) == pytest.approx(degrees, abs=2.5)


def distance_to_wall(room, x, y, angle):
    cos, sin = math.cos(angle), math.sin(angle)
    along = (math.copysign(room.length_m / 2, cos) - x) / cos
    return min(along, (math.copysign(room.width_m / 2, sin) - y) / sin)


@pytest.mark.parametrize("name", SIMULATED)
def test_ranges_and_gates_follow_from_the_geometry(open_bench, name):
    robot, floor, body, room = open_bench(name, length_m=2, width_m=1.8)
    robot.arm()
    robot.reset()
    for _ in range(8):
        reading = robot.step(Move.LEFT_45)
        x, y, heading = floor.pose
        for sonar, (ahead, left, angle) in enumerate(body.sonar_poses()):
            at = complex(x, y) + complex(ahead, left) * np.exp(1j * heading)
            rays = heading + angle + np.radians([-10, 0, 10])
            expected = min(distance_to_wall(room, at.real, at.imag, ray) for ray in rays)
            range_m = reading.ranges_m[sonar]
            assert range_m == pytest.approx(max(expected, body.sonar_min_m), abs=0.01)
            assert reading.near[sonar] == (range_m < body.near_m)
            assert reading.far[sonar] == (body.near_m <= range_m < body.far_m)


@pytest.mark.parametrize("name", SIMULATED)
def test_driving_at_a_wall_ends_in_stuck_and_a_turn_gets_away(open_bench, name):
    robot, floor, body, room = open_bench(name, length_m=2.5, width_m=2.5)
    robot.arm()
    robot.reset()
    while abs(math.remainder(floor.pose[2] - math.pi, math.tau)) > 0.25:
        robot.step(Move.LEFT_22)
    reading = next(r for r in (robot.step(Move.FORWARD) for _ in range(60)) if r.stuck)
    assert reading.bump
    assert all(reading.near[3:5])
    assert floor.pose[0] == pytest.approx(body.radius_m - room.length_m / 2, abs=0.01)
    for _ in range(2):
        assert not robot.step(Move.LEFT_45).stuck


@pytest.mark.parametrize("name", SIMULATED)
def test_boxes_get_pushed_and_scored(open_bench, name):
    robot, floor, *_ = open_bench(name)
    robot.arm()
    path_m = 0
    for _ in range(12):
        reading, start = robot.reset(), floor.rects[: floor.boxes, :2].copy()
        assert robot.measures() == pytest.approx((0, 0), abs=0.002)
        for _ in range(25):
            reading = robot.step(Move.LEFT_45 if reading.stuck else Move.FORWARD)
        moved_m = np.linalg.norm(floor.rects[: floor.boxes, :2] - start, axis=1).sum()
        assert robot.measures()[1] == pytest.approx(moved_m, abs=0.002)
        assert robot.measures()[0] >= moved_m - 0.002
        if (path_m := path_m + moved_m) > 0.3:
            return
    pytest.fail("no box moved")
