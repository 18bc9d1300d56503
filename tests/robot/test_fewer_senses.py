"""Pushers with fewer sonars, light sensors or no encoders, and what stops them at a stall."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trundle.controllers.pusher.behaviours import BEHAVIOURS
from trundle.controllers.pusher.states import reflections, state_of
from trundle.drivers.mock import Cue, MockPusher
from trundle.launch.rigs.pusher.rig import PusherRig
from trundle.launch.storage.policy import check_same_meaning
from trundle.robot import InputError, RobotFault, SimulatedClock
from trundle.robot.limits import Limits
from trundle.robot.pusher import Base, Body, Echoes, Move, Odometry, PusherRobot
from trundle.sim.pusher.geometry import rectangle
from trundle.sim.pusher.room import Room


def body_with(*angles_deg, **settings):
    return Body(sonars=[{"angle_deg": angle} for angle in angles_deg], **settings)


KIT = body_with(45, 0, -45, encoders=False)
REFLECTIONS = reflections()


@pytest.mark.parametrize(
    ("angles_deg", "slots"),
    [
        ((0,), "...00..."),
        ((30, -30), "...01..."),
        ((45, 0, -45), "..0112.."),
        ((90, 0, -90), ".0.11.2."),
        ((90, 0), ".0.11..."),
        ((65, 35, 10, -10, -35, -65), ".012345."),
        ((70, 60, 50, 40, 30, 20, 10, 0), "01234567"),
    ],
)
def test_sonars_take_the_slots_of_their_roles(angles_deg, slots):
    assert "".join("." if s is None else str(s) for s in body_with(*angles_deg).slots) == slots


@given(st.sets(st.integers(1, 179), max_size=4), st.booleans(), st.randoms(use_true_random=False))
def test_a_symmetric_body_sees_a_mirrored_room_as_the_mirrored_state(left, centre, random):
    middle = [0] * (len(left) < 4 and (centre or not left))
    body = body_with(*sorted(left, reverse=True), *middle, *(-angle for angle in sorted(left)))
    ranges_m = [random.choice([0.1, 0.6, 2.0]) for _ in body.sonars]
    seen, mirrored = (
        state_of(body.gates().reading(body.in_slots(each), False, False, 0, 0.0))
        for each in (ranges_m, ranges_m[::-1])
    )
    assert body.symmetric
    assert set(body.slots) - {None} == set(range(len(body.sonars)))
    assert REFLECTIONS[seen] == mirrored


def test_bodies_and_cues_that_cannot_work_are_refused():
    with pytest.raises(ValueError, match="1 to 8"):
        body_with()
    with pytest.raises(ValueError, match="Point a sonar ahead"):
        body_with(90, -90, bump="sonar")
    with pytest.raises(InputError, match=r"8 sonars, but robot\.sonars lists 3"):
        MockPusher([Cue(gates="...NN...")], KIT)
    with pytest.raises(InputError, match="comes from the ranges"):
        MockPusher([Cue(stuck=True)], KIT)


def test_a_policy_does_not_pass_between_robots_with_and_without_encoders():
    meanings = [KIT.meaning(), body_with(45, 0, -45).meaning()]
    for saved, here in (meanings, meanings[::-1]):
        with pytest.raises(InputError, match=r"robot\.encoders"):
            check_same_meaning(saved, here, "it")


def test_one_sonar_gives_bump_and_earns_both_finder_rewards():
    body = body_with(0, bump="sonar")
    with MockPusher([Cue(gates="F"), Cue(gates="N"), Cue(bump=True)], body) as robot:
        robot.arm()
        far, near, touching = robot.reset(), robot.step(0), robot.step(0)
    assert list(map(str, (far, near, touching))) == ["...FF...", "...NN...", "...NN... BUMP"]
    assert [BEHAVIOURS["finder"](literal, body).reward(far, near) for literal in (0, 1)] == [3, 3]


@pytest.mark.parametrize(
    ("before", "move", "after", "bump", "stuck"),
    [
        ((1, 2, 1), Move.FORWARD, (1, 1.88, 1), False, False),
        ((1, 2, 1), Move.FORWARD, (1.005, 1.995, 1), False, True),
        ((1, 2, 1), Move.LEFT_22, (1, 2, 1), False, False),
        ((math.inf,) * 3, Move.FORWARD, (math.inf,) * 3, False, False),  # No evidence.
        ((0.1, 0, 0.1), Move.FORWARD, (0.1, 0, 0.1), True, False),  # A box, or a wall.
        ((1, 0, 0.1), Move.FORWARD, (1, 0, 0.1), True, True),
        ((1, 0, 0.1), Move.FORWARD, (0.9, 0, 0.1), True, False),
    ],
)
def test_without_encoders_stuck_is_a_view_that_does_not_change(before, move, after, bump, stuck):
    with MockPusher([Cue(ranges_m=each, bump=bump) for each in (before, after)], KIT) as robot:
        robot.arm()
        robot.reset()
        assert robot.step(move).stuck is stuck


def test_only_a_break_in_contact_renews_its_time_limit():
    with MockPusher([Cue(bump=True)] * 12 + [Cue()], KIT) as robot:
        robot.arm()
        robot.reset()
        stuck = [robot.step(move).stuck for move in [0] * 9 + [1, 0, 1, 0]]
    assert stuck == [False] * 8 + [True, False, True, False, False]  # 4 s is eight steps.


@pytest.fixture(params=["fast", "bullet"])
def facing_the_east_wall(request):
    """Return a robot at x = 0.4 in a room 2 m square, and its floor."""
    robots = []

    def call(body, **world):
        room = Room(**{"length_m": 2, "width_m": 2, "boxes": 0, **world})
        rig, rng = PusherRig(body, room), np.random.default_rng(0)
        if request.param == "fast":
            robot = rig.model(rng)  # As plain Python.
            floor = robot.floor
        else:
            device = rig.bullet(rng, gui=False)
            robots.append(robot := rig.robot(device, SimulatedClock(), device, None))
            floor = device.floor
            robot.arm()
        robot.reset()
        floor.pose[:] = 0.4, 0, 0
        floor.rects[: room.boxes] = rectangle(0.4, 0.475, 0, 0.45, 0.45)
        if request.param == "bullet":
            device.arrange()
        return robot, floor

    yield call
    for robot in robots:
        robot.close()


def test_a_kit_times_its_moves_and_finds_a_wall_by_the_contact_limit(facing_the_east_wall):
    robot, floor = facing_the_east_wall(KIT)
    first = robot.step(Move.FORWARD)
    assert floor.pose[0] == pytest.approx(0.52, abs=0.01)
    aside_m = (0.48 - 0.15 * math.cos(math.radians(45))) / math.cos(math.radians(35))
    expected_m = [math.inf, math.inf, aside_m, 0.33, 0.33, aside_m, math.inf, math.inf]
    assert first.ranges_m == pytest.approx(expected_m, abs=0.015)
    readings = [robot.step(Move.FORWARD) for _ in range(11)]
    assert [reading.bump for reading in readings] == [False] * 2 + [True] * 9
    assert [reading.stuck for reading in readings] == [False] * 10 + [True]
    assert readings[-1].travel_m == pytest.approx(0.12)
    robot.step(Move.LEFT_45)
    assert math.degrees(floor.pose[2]) == pytest.approx(45, abs=3)


@pytest.mark.parametrize(
    ("sensor", "box", "wall", "expected_m"),
    [
        ("sonar", 0.25, 0.25, (0.1, 0.45)),
        ("light", 0.25, 4, (0.2, 0.225)),
        ("light", 0.02, 1, (math.inf, 0.45)),
    ],
)
def test_to_light_sensors_dark_things_seem_further(
    facing_the_east_wall, sensor, box, wall, expected_m
):
    body = body_with(68, -22, sensor=sensor, sonar_max_m=0.5, far_m=0.5)
    robot, _ = facing_the_east_wall(body, boxes=1, box_reflectance=box, wall_reflectance=wall)
    ranges_m = robot.step(Move.LEFT_22).ranges_m
    assert (ranges_m[1], ranges_m[4]) == pytest.approx(expected_m, abs=0.01)


class Trap(Base):
    """It can turn, but not advance until it is opened."""

    period_s = response_s = 0.1

    def __init__(self, sonars):
        self.state, self.ranges_m = Odometry(0.0, 0.0, 0.0, moving=False), (0.1,) * sonars
        self.open, self.powered, self.strained_s = False, False, 0.0

    def drive(self, speed_m_per_s, turn_rad_per_s):
        self.strained_s += 0.1 * bool(speed_m_per_s and not self.open)
        self.state = self.state.after(0.1, speed_m_per_s * 0.1 * self.open, turn_rad_per_s * 0.1)

    def odometry(self):
        return self.state

    def echoes(self):
        return Echoes(self.state.time_s, self.ranges_m, not self.open)

    def enable(self):
        self.powered = True

    def disable(self):
        self.powered = False


def trapped(body):
    trap = Trap(len(body.sonars))
    robot = PusherRobot(trap, body, SimulatedClock(), limits=Limits())
    robot.arm()
    robot.reset()
    return robot, trap


def test_a_stalled_move_ends_early_and_a_robot_with_no_way_out_halts():
    robot, trap = trapped(Body())
    assert robot.step(Move.FORWARD).stuck
    assert trap.strained_s < 0.5
    for move in [Move.FORWARD, Move.LEFT_22] * 98:
        robot.step(move)
    with pytest.raises(RobotFault, match="without getting away"):
        robot.step(Move.FORWARD)
    assert not trap.powered
    robot.arm()
    assert robot.step(Move.FORWARD).stuck


def stuck_in_a_push(robot, trap, far_ranges_m):
    """Step forward with BUMP on and the wheels turning, while one sonar gives these ranges."""
    trap.open, verdicts = True, []
    for far_m in far_ranges_m:
        ranges_m = (far_m, math.inf, *[0.3] * 4, math.inf, math.inf)
        trap.echoes = lambda ranges_m=ranges_m: Echoes(math.inf, ranges_m, True)
        verdicts.append(robot.step(Move.FORWARD).stuck)
    return verdicts


@pytest.mark.parametrize(
    "far_ranges_m",
    [
        pytest.param([math.inf] * 40, id="4.8 m with only the box in reach"),
        pytest.param([1.0] * 40, id="4.8 m along a wall"),
        pytest.param(
            [math.inf] * 3 + [4 - 0.02 * n for n in range(57)], id="a wall comes in reach"
        ),
    ],
)
def test_a_true_push_is_not_taken_for_spinning_wheels(far_ranges_m):
    assert not any(stuck_in_a_push(*trapped(Body()), far_ranges_m))


def test_wheels_that_spin_are_stuck_in_the_end_despite_dropouts_and_a_new_trial():
    robot, trap = trapped(Body())
    flickering_m = [1.0, math.inf, math.inf] * 10
    stuck_in_a_push(robot, trap, flickering_m)
    robot.reset()
    assert all(stuck_in_a_push(robot, trap, flickering_m)[15:])
    assert not robot.step(Move.LEFT_45).stuck


def test_a_robot_that_gets_away_now_and_then_is_not_halted():
    robot, trap = trapped(Body())
    for step in range(200):
        trap.open = step % 90 == 0
        robot.step(Move.FORWARD)
    assert robot.armed


@pytest.mark.parametrize(("body", "limit_s"), [(Body(), 2), (KIT, 4)])
def test_free_driving_is_cut_at_a_stall_but_not_at_a_crawl(body, limit_s):
    robot, trap = trapped(body)
    trap.open = True
    for _ in range(60):
        robot.drive(0.002, 0)
    trap.open = False
    with pytest.raises(RobotFault, match=f"for {limit_s} s"):
        [robot.drive(0.2, 0) for _ in range(60)]
    assert trap.strained_s == pytest.approx(limit_s, abs=0.11)
    assert not trap.powered


def test_without_encoders_a_real_room_gives_no_score():
    robot, _ = trapped(KIT)
    robot.step(Move.FORWARD)
    assert np.isnan(robot.measures()).all()


def test_a_base_with_another_number_of_sonars_is_a_fault():
    with pytest.raises(RobotFault, match=r"gave 2 ranges, but robot\.sonars lists 3"):
        PusherRobot(Trap(2), KIT, SimulatedClock()).reset()
