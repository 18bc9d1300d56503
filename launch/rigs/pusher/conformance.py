"""What every box-pusher does. Expected values come from the room's geometry."""

import cmath
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest

from trundle.drivers.emulation.injector import Unsupported
from trundle.launch.testing.bench import Bench
from trundle.launch.testing.conformance.link import assert_faults_and_stays_disarmed, started
from trundle.launch.testing.conformance.scope import on, on_a_cable, with_physics
from trundle.robot import NotArmedError, RobotFault
from trundle.robot.pusher import Move
from trundle.robot.pusher.reading import TURNS_RAD
from trundle.sim.pusher.room import RoomFlaws


def bare_room(
    open_bench: Callable[..., Bench], launch: Any, length_m: float, width_m: float
) -> Bench:
    """Open the robot in an empty room, without the flaws that its launch file simulates."""
    world = {"length_m": length_m, "width_m": width_m, "boxes": 0, "obstacles": []}
    world |= RoomFlaws().as_table()
    bench = open_bench(launch, {f"world.{key}": value for key, value in world.items()})
    assert bench.truth  # Skips a real robot before it is armed.
    return started(bench)


def test_a_reading_is_typed_and_needs_no_power(trundle_bench: Bench) -> None:
    robot = trundle_bench.robot
    readings = [robot.reset()]
    with pytest.raises(NotArmedError):
        robot.step(Move.FORWARD)
    robot.arm()
    for reading in readings + [robot.step(move) for move in Move]:
        assert len(reading.ranges_m) == len(reading.near) == len(reading.far) == 8
        assert type(reading.bump) is type(reading.stuck) is bool
        assert 0 <= reading.bits < 2**18


@on("bullet", "serial", "mock")
def test_a_speed_that_is_not_finite_is_a_fault(trundle_bench: Bench) -> None:
    robot = trundle_bench.robot
    for speeds in ((math.nan, 0), (math.inf, 0), (0, -math.inf)):
        robot.arm()
        with pytest.raises(RobotFault, match="speed"):
            robot.drive(*speeds)
        assert not robot.armed


@on("bullet", "serial")
def test_an_oversized_speed_is_capped(
    trundle_open: Callable[..., Bench], trundle_launch: Any
) -> None:
    bench = bare_room(trundle_open, trundle_launch, 60, 60)
    start, end_s = bench.truth.floor.pose.copy(), bench.clock.now_s() + 1.95
    while bench.clock.now_s() < end_s:
        bench.robot.drive(32.768, 0)  # Just past 16 bits, in mm/s.
    bench.robot.step(Move.LEFT_22)
    at_top_speed_s = math.dist(bench.truth.floor.pose[:2], start[:2]) / bench.body.speed_m_per_s
    assert 1.25 < at_top_speed_s < 2.2


@with_physics
def test_moves_have_their_stated_size_and_sign(
    trundle_open: Callable[..., Bench], trundle_launch: Any
) -> None:
    bench = bare_room(trundle_open, trundle_launch, 60, 60)
    floor, body = bench.truth.floor, bench.body
    slack = 1 if body.encoders else 2  # Nothing corrects a timed move.
    for move, degrees in zip(Move, (0, 22, -22, 45, -45), strict=True):
        x, y, heading = floor.pose
        assert not bench.robot.step(move).stuck
        ahead_m = body.step_m * (move == Move.FORWARD)
        goal = (x + ahead_m * math.cos(heading), y + ahead_m * math.sin(heading))
        assert math.dist(floor.pose[:2], goal) < 0.1 * body.step_m * slack
        turned = math.remainder(floor.pose[2] - heading, math.tau)
        assert math.degrees(turned) == pytest.approx(degrees, abs=2.5 * slack)


def _distance_to_wall(room: Any, at: complex, angle: float) -> float:
    cos, sin = math.cos(angle), math.sin(angle)
    along = (math.copysign(room.length_m / 2, cos) - at.real) / cos
    return min(along, (math.copysign(room.width_m / 2, sin) - at.imag) / sin)


@with_physics
def test_ranges_and_gates_follow_from_the_geometry(
    trundle_open: Callable[..., Bench], trundle_launch: Any
) -> None:
    bench = bare_room(trundle_open, trundle_launch, 2, 1.8)
    body, edge = bench.body, math.radians(bench.body.sonar_cone_deg) / 2
    for _ in range(8):
        reading = bench.robot.step(Move.LEFT_45)
        x, y, heading = bench.truth.floor.pose
        for sonar, (ahead, left, angle) in enumerate(body.sonar_poses()):
            at = complex(x, y) + complex(ahead, left) * cmath.exp(1j * heading)
            rays = (heading + angle + side for side in (-edge, 0, edge))
            expected_m = min(_distance_to_wall(bench.world, at, ray) for ray in rays)
            slot = body.slots.index(sonar)
            range_m = reading.ranges_m[slot]
            within_reach_m = min(max(expected_m, body.sonar_min_m), body.sonar_max_m)
            assert min(range_m, body.sonar_max_m) == pytest.approx(within_reach_m, abs=0.01)
            assert reading.near[slot] == (range_m < body.near_m)
            assert reading.far[slot] == (body.near_m <= range_m < body.far_m)


@with_physics
def test_driving_at_a_wall_ends_in_stuck_and_a_turn_gets_away(
    trundle_open: Callable[..., Bench], trundle_launch: Any
) -> None:
    bench = bare_room(trundle_open, trundle_launch, 2.5, 2.5)
    robot, floor, body = bench.robot, bench.truth.floor, bench.body
    while abs(math.remainder(floor.pose[2] - math.pi, math.tau)) > 0.25:
        robot.step(Move.LEFT_22)
    reading = next(r for r in (robot.step(Move.FORWARD) for _ in range(60)) if r.stuck)
    assert reading.bump
    assert all(reading.near[slot] for slot in (3, 4) if body.slots[slot] is not None)
    assert floor.pose[0] == pytest.approx(body.radius_m - bench.world.length_m / 2, abs=0.01)
    for _ in range(2):
        assert not robot.step(Move.LEFT_45).stuck


def _towards_a_box(floor: Any) -> Move:
    x, y, heading = floor.pose
    nearest = min(
        (complex(*box[:2]) - complex(x, y) for box in floor.rects[: floor.boxes]), key=abs
    )
    bearing_rad = cmath.phase(nearest * cmath.exp(-1j * heading))
    return min(Move, key=lambda move: abs(bearing_rad - TURNS_RAD[move]))


@with_physics
def test_boxes_get_pushed_and_scored(trundle_bench: Bench) -> None:
    robot, floor = trundle_bench.robot, trundle_bench.truth.floor
    if not floor.boxes:
        pytest.skip("this room has no boxes")
    robot.arm()
    path_m = 0.0
    for _ in range(12):
        reading, start = robot.reset(), floor.rects[: floor.boxes, :2].copy()
        assert robot.measures() == pytest.approx((0, 0), abs=0.002)
        for _ in range(25):
            reading = robot.step(Move.LEFT_45 if reading.stuck else _towards_a_box(floor))
            if robot.measures()[1] > 0.35:
                break
        moved_m = np.linalg.norm(floor.rects[: floor.boxes, :2] - start, axis=1).sum()
        assert robot.measures()[1] == pytest.approx(moved_m, abs=0.002)
        assert robot.measures()[0] >= moved_m - 0.002
        if (path_m := path_m + moved_m) > 0.3:
            robot.reset()
            assert robot.measures() == pytest.approx((0, 0), abs=0.002)
            return
    pytest.fail("no box moved")


@on_a_cable
def test_stalled_wheels_are_stuck_until_they_are_free(
    trundle_open: Callable[..., Bench], trundle_launch: Any
) -> None:
    # Without encoders only an echo can show a stall, so the walls are near.
    bench = bare_room(trundle_open, trundle_launch, 2.5, 2.5)
    bench.faults.stall()
    assert bench.robot.step(Move.FORWARD).stuck
    bench.faults.clear()
    assert not bench.robot.step(Move.LEFT_45).stuck


@on_a_cable
def test_a_dead_sonar_is_a_fault(trundle_bench: Bench) -> None:
    faults = trundle_bench.faults
    started(trundle_bench)
    try:
        faults.dead_sonar(0)
    except Unsupported as reason:
        pytest.skip(str(reason))
    assert_faults_and_stays_disarmed(trundle_bench)
