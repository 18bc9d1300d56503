"""The box-pusher in PyBullet, checked against statics and against the planar model."""

import math
import tomllib
from contextlib import ExitStack
from importlib.resources import files

import numpy as np
import pytest

from trundle.robot.clock import SimulatedClock
from trundle.robot.pusher import Body, Move, PusherRobot
from trundle.robot.ranges import typical
from trundle.sim import GRAVITY_M_PER_S2
from trundle.sim.bullet import available
from trundle.sim.bullet.pusher.base import BulletBase
from trundle.sim.fast.pusher.model import planar_pusher
from trundle.sim.pusher.geometry import X, Y, rectangle
from trundle.sim.pusher.room import Obstacle, Room, RoomFlaws

pytestmark = pytest.mark.skipif(not available(), reason="PyBullet is not installed")

PIONEER = tomllib.loads(files("trundle.launch").joinpath("files/pusher-pioneer.toml").read_text())
RIGS = {
    "standard": (Body(), Room()),
    "pioneer": (
        Body(**PIONEER["robot"]),
        typical(Room(**PIONEER["world"] | RoomFlaws().as_table())),
    ),
    "small": (
        Body(radius_m=0.08, mass_kg=0.8, drive_force_n=1.5, step_m=0.06, speed_m_per_s=0.15),
        Room(
            length_m=3,
            width_m=2,
            obstacles=[Obstacle(x_m=0.5, y_m=0.2, length_m=0.4, width_m=0.1, angle_deg=30)],
            boxes=5,
            box_size_m=0.15,
            box_mass_kg=0.22,
            floor_friction=0.4,
            wall_margin_m=0.3,
        ),
    ),
}
every_rig = pytest.mark.parametrize(("body", "room"), RIGS.values(), ids=RIGS)


@pytest.fixture
def build():
    with ExitStack() as stack:

        def build(body, room, period_s=0.1):
            base = BulletBase(body, room, np.random.default_rng(0), period_s)
            robot = stack.enter_context(PusherRobot(base, body, SimulatedClock(), scene=base))
            robot.arm()
            return base, robot

        yield build


def bare(room, **changes):
    return room.model_copy(update={"boxes": 0, "obstacles": (), **changes})


def draw(floor, pose, boxes=()):
    """Put the robot and the boxes, each as x, y and angle, on a floor plan."""
    floor.pose[:] = pose
    for box, (x, y, angle) in enumerate(boxes):
        floor.rects[box, :4] = rectangle(x, y, angle, 0, 0)[:4]
        floor.laid_at[box] = floor.seen_at[box] = x, y


def stage(base, pose, boxes=()):
    draw(base.floor, pose, boxes)
    base.arrange()


def stage_row(base, body, room, heading=0.0):
    """Put all the boxes in a row before the robot, touching."""
    reaches = [body.radius_m + (box + 0.5) * room.box_size_m for box in range(base.floor.boxes)]
    row = [(m * math.cos(heading), m * math.sin(heading), heading) for m in reaches]
    stage(base, (0, 0, heading), row)


def stage_at_wall(base, body, room, angle_deg):
    stage(base, (0, room.width_m / 2 - body.radius_m, math.radians(angle_deg)))


def drive(base, duration_s, speed_m_per_s, turn_rad_per_s=0.0):
    for _ in range(round(duration_s / base.period_s)):
        base.drive(speed_m_per_s, turn_rad_per_s)
    base.track()


def worst_tilt_deg(client):
    bodies = map(client.getBodyUniqueId, range(client.getNumBodies()))
    turns = [client.getBasePositionAndOrientation(body)[1] for body in bodies]
    return max(math.degrees(2 * math.asin(math.hypot(x, y))) for x, y, _, _ in turns)


@every_rig
@pytest.mark.parametrize("period_s", [0.1, 0.035, 0.02, 0.005])
@pytest.mark.parametrize(("load", "moves"), [(0.9, True), (1.1, False)])
def test_a_box_moves_only_if_the_drive_force_exceeds_its_friction(
    build, body, room, period_s, load, moves
):
    mass_kg = load * body.drive_force_n / (room.floor_friction * GRAVITY_M_PER_S2)
    base, _ = build(body, bare(room, boxes=1, box_mass_kg=mass_kg), period_s)
    stage_row(base, body, room, heading=0.6)  # Off the axes, where friction must be the same.
    drive(base, 1.0, body.speed_m_per_s)
    share = base.measures()[0] / body.speed_m_per_s
    assert (share > 0.3) if moves else (share < 0.03)


@every_rig
@pytest.mark.parametrize(("boxes", "stuck"), [(1, False), (2, True)])
def test_it_pushes_one_box_and_sticks_on_two(build, body, room, boxes, stuck):
    base, robot = build(body, bare(room, boxes=boxes))
    stage_row(base, body, room)
    readings = [robot.step(Move.FORWARD) for _ in range(3)]
    assert [(reading.bump, reading.stuck) for reading in readings] == [(True, stuck)] * 3
    assert robot.measures()[0] / (3 * body.step_m) == pytest.approx(0 if stuck else 1, abs=0.08)


@pytest.mark.parametrize("contact_friction", [0, 0.25, 1])
def test_a_box_slides_to_rest_as_the_floor_friction_says(build, contact_friction):
    room = bare(Room(), boxes=1, floor_friction=0.1, contact_friction=contact_friction)
    base, _ = build(Body(), room)
    stage(base, (-1, -1, 0), [(0, 0, 0)])
    client = base.client
    box = client.rayTest((0, 0, 1), (0, 0, 0))[0][0]
    client.resetBaseVelocity(box, (0.8, 0.6, 0))
    drive(base, 1.5, 0)
    assert base.measures()[1] == pytest.approx(1 / (2 * 0.1 * GRAVITY_M_PER_S2), rel=0.04)


@every_rig
@pytest.mark.parametrize("offset", [0, 0.4, 0.55])
def test_a_push_ends_as_in_the_planar_model(build, body, room, offset):
    room = bare(room, boxes=1)
    base, robot = build(body, room)
    planar = planar_pusher(body, room, np.random.default_rng(0))
    box = (body.radius_m + 0.75 * room.box_size_m, offset * room.box_size_m, 0)
    draw(planar.floor, (0, 0, 0), [box])
    stage(base, (0, 0, 0), [box])
    for _ in range(7):
        expected, reading = planar.step(Move.FORWARD), robot.step(Move.FORWARD)
    assert reading.bump == expected.bump == (offset == 0)  # Off centre, the box has rolled away.
    assert robot.measures()[0] == pytest.approx(planar.measures()[0], abs=body.step_m)


@pytest.mark.parametrize("contact_friction", [0, 0.25, 0.5])
def test_a_slanting_push_drags_a_box_at_the_angle_of_friction(build, contact_friction):
    body, room = RIGS["pioneer"]
    base, _ = build(body, bare(room, boxes=1, contact_friction=contact_friction))
    # The line of force passes through the box's centre, so the box does not turn.
    half_m = room.box_size_m / 2
    stage(base, (0, 0, 0.7), [(body.radius_m + half_m, contact_friction * half_m, 0)])
    drive(base, 0.3, 0.03)
    x, y = base.floor.rects[0, :2] - base.floor.laid_at[0]
    assert y / x == pytest.approx(contact_friction, abs=0.08)


@pytest.mark.parametrize(("floor_friction", "contact_friction"), [(0.5, 0.25), (2, 0), (2, 1)])
def test_nothing_tips_when_a_box_is_rammed_into_a_wall(build, floor_friction, contact_friction):
    frictions = {"floor_friction": floor_friction, "contact_friction": contact_friction}
    base, _ = build(Body(), bare(Room(), boxes=1, box_mass_kg=0.2, **frictions))
    stage(base, (1, 0, 0), [(1.5, 0.03, 0.1)])
    for tick in range(40):
        base.drive(0.24 * (tick % 8 < 6), 0)
        assert worst_tilt_deg(base.client) < 3
    base.track()
    assert base.floor.rects[0, X] > 1.7


@every_rig
def test_the_wheels_tell_the_truth_around_a_circle(build, body, room):
    base, _ = build(body, bare(room))
    stage(base, (0, 0, 0))
    drive(base, 6, 0.1, 0.5)
    _, travel_m, heading_rad, *_ = base.odometry()
    assert (travel_m, heading_rad) == pytest.approx((0.6, 3), rel=0.02)
    on_circle = (0.2 * math.sin(heading_rad), 0.2 * (1 - math.cos(heading_rad)), heading_rad)
    assert base.floor.pose == pytest.approx(on_circle, abs=0.015)


@every_rig
@pytest.mark.parametrize("angle_deg", [90, 45])
def test_the_wheels_stall_at_a_wall_and_come_to_rest_at_once(build, body, room, angle_deg):
    base, _ = build(body, bare(room))
    stage_at_wall(base, body, room, angle_deg)
    drive(base, 2, body.speed_m_per_s)
    base.drive(0, 0)
    assert base.odometry().travel_m < 0.1 * 2 * body.speed_m_per_s
    assert not base.odometry().moving


def test_a_robot_with_a_tail_can_turn_away_from_a_wall(build):
    body, room = RIGS["pioneer"]
    base, robot = build(body, bare(room))
    stage_at_wall(base, body, room, 45)
    for _ in range(3):
        robot.step(Move.RIGHT_45)
    assert base.floor.pose[2] < math.radians(-20)
    assert not robot.step(Move.FORWARD).stuck


def test_disabled_wheels_get_no_speed(build):
    base, _ = build(Body(), bare(Room()))
    stage(base, (0, 0, 0))
    base.disable()
    drive(base, 0.5, 0.2, 1)
    assert base.floor.pose == pytest.approx((0, 0, 0), abs=1e-3)
    base.enable()
    base.drive(0.2, 0)
    assert base.odometry().moving


@every_rig
def test_it_senses_what_the_planar_model_does(build, body, room):
    base, _ = build(body, room)
    planar = planar_pusher(body, room, np.random.default_rng(1))
    agreeing, bumps = [], 0
    for step in range(150):
        if step % 50 == 0:
            planar.reset()
        planar.step(Move.LEFT_45 if step % 12 == 11 else Move.FORWARD)
        base.floor.rects[:] = planar.floor.rects
        stage(base, planar.floor.pose)
        ranges_m, bumper = planar.sense()
        agreeing += list(np.isclose(base.echoes().ranges_m, ranges_m, atol=0.003))
        assert base.echoes().bumper == bumper
        bumps += bumper
    assert bumps > 5
    assert np.mean(agreeing) > 0.99  # Bullet rounds off corners, so a grazing ray may differ.


@pytest.mark.parametrize(
    ("gap_m", "angle_deg", "bump"),
    [(0.008, 90, True), (0.012, 90, False), (0, 32, True), (0, 28, False), (0, -90, False)],
)
def test_the_bumper_feels_what_is_within_its_reach_and_arc(build, gap_m, angle_deg, bump):
    base, _ = build(Body(), bare(Room()))
    stage(base, (0, 2 - 0.15 - gap_m, math.radians(angle_deg)))
    assert base.echoes().bumper == bump


@pytest.mark.parametrize("sonar_min_m", [0, 0.1])
def test_a_sonar_pressed_into_a_wall_reads_its_least_range(build, sonar_min_m):
    base, _ = build(Body(sonar_min_m=sonar_min_m), bare(Room()))
    stage(base, (2 - 0.15 + 0.003, 0, math.radians(-10)))  # Sonar 3 is 3 mm inside.
    assert base.echoes().ranges_m[3] == sonar_min_m


def test_sonars_hear_neither_the_robot_nor_anything_out_of_range(build):
    body, room = RIGS["pioneer"]  # Its sonars sit inside its outline.
    base, _ = build(body.model_copy(update={"sonar_max_m": 2.0}), bare(room))
    stage(base, (0, 0, 0))
    assert base.echoes().ranges_m == (math.inf,) * 8


def test_a_post_beside_a_sonars_axis_is_heard(build):
    # The right edge of sonar 3 runs straight ahead.
    y_m = Body().sonar_poses()[3][Y]
    post = Obstacle(x_m=1, y_m=y_m, length_m=0.02, width_m=0.02)
    base, _ = build(Body(), bare(Room(), obstacles=(post,)))
    stage(base, (0, 0, 0))
    assert base.echoes().ranges_m[3] == pytest.approx(0.99 - Body().sonar_poses()[3][X], abs=0.002)


@every_rig
def test_a_trial_repeats_exactly_whatever_came_before(build, body, room):
    base, _ = build(body, room)

    def ram_a_box(seed, duration_s=15):
        floor = base.floor
        floor.rng.bit_generator.state = np.random.default_rng(seed).bit_generator.state
        floor.lay_out()
        x, y = floor.rects[0, :2] - floor.pose[:2]
        stage(base, (*floor.pose[:2], math.atan2(y, x)))
        drive(base, duration_s, body.speed_m_per_s)
        return floor.pose.tolist(), floor.rects.tolist()

    first = ram_a_box(0)
    assert base.measures()[0] > body.step_m
    assert ram_a_box(1) != first
    assert ram_a_box(0) == first
    ram_a_box(0, duration_s=0.1)  # Ends so near the start that Bullet would keep its contacts.
    assert ram_a_box(0) == first


def test_laying_out_stops_everything_and_keeps_the_odometry(build):
    base, _ = build(Body(), Room())
    stage_row(base, Body(), Room())
    drive(base, 1, -0.2, 1)
    before = base.odometry()
    base.lay_out()
    assert base.odometry() == before._replace(moving=False)
    pose = base.floor.pose.copy()
    drive(base, 1, 0)
    assert base.floor.pose == pytest.approx(pose, abs=1e-3)
    assert base.measures()[0] < 1e-3


def test_laying_out_takes_no_more_memory(build):
    resource = pytest.importorskip("resource")
    base, _ = build(Body(), Room())

    def fresh_pages_in(layouts):
        before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
        for _ in range(layouts):
            base.lay_out()
            base.drive(0.2, 0)
        return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before

    fresh_pages_in(100)
    assert fresh_pages_in(1000) < 250


@every_rig
def test_boxes_that_have_fallen_asleep_are_pushed_like_any_others(build, body, room):
    base, _ = build(body, bare(room, boxes=2, box_mass_kg=room.box_mass_kg / 3))
    row = [(body.radius_m + (0.6 + 1.2 * box) * room.box_size_m, 0, 0) for box in range(2)]
    moved_m = []
    for rest_s in (0, 3):  # Bullet's bodies sleep after 2 s.
        stage(base, (0, 0, 0), row)
        drive(base, rest_s, 0.0)
        drive(base, 2.0, body.speed_m_per_s)
        moved_m.append(base.floor.rects[:2, 0] - base.floor.laid_at[:, 0])
    assert moved_m[0].min() > body.speed_m_per_s
    assert moved_m[1] == pytest.approx(moved_m[0], rel=0.01)
