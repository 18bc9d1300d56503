"""Stumpy's two worlds, against geometry, brute force, a published crawler and each other."""

import math
from contextlib import ExitStack
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trundle.robot import RobotFault, SimulatedClock
from trundle.robot.stumpy import Body, Move, Pose, StumpyRobot
from trundle.robot.stumpy.reading import Grid
from trundle.sim.bullet.stumpy import BulletStumpy
from trundle.sim.fast.stumpy.gait import best_gait_m_per_move
from trundle.sim.fast.stumpy.kinematic import kinematic_stumpy, move_tables
from trundle.sim.stumpy.ground import Ground

TO_THE_CORNER = [Move.RAISE] * 4 + [Move.EXTEND] * 4 + [Move.LOWER] * 3
STROKE = [Move.LOWER, *[Move.RETRACT] * 4, Move.RAISE, Move.RAISE, *[Move.EXTEND] * 4, Move.LOWER]
LARGE = Body(
    mass_kg=3,
    wheel_radius_m=0.05,
    shoulder_x_m=0.3,
    shoulder_z_m=0.15,
    upper_arm_m=0.25,
    forearm_m=0.2,
    servo_deg_per_s=40,
    servo_torque_n_m=6,
)


@pytest.fixture
def in_bullet():
    with ExitStack() as cleanup:

        def call(body=None, seed=0, **ground):
            body = body or Body()
            device = BulletStumpy(body, Ground(**ground), np.random.default_rng(seed))
            robot = StumpyRobot(device, body, SimulatedClock(), device.true_x_m)
            cleanup.enter_context(robot).arm()
            return robot

        yield call


def crawl(world, moves):
    """Return how far the moves took it, by the truth and by the encoder."""
    for move in TO_THE_CORNER:
        world.step(move)
    start_m = world.measures()[0]
    encoder_m = sum(world.step(move).travel_m for move in moves)
    return world.measures()[0] - start_m, encoder_m


def kinematic(body=None):
    return kinematic_stumpy(body or Body(), np.random.default_rng(0))


def best_mean_of_every_cycle(next_poses, travels_m):
    def means(path, total_m):
        for pose, travel_m in zip(next_poses[path[-1]], travels_m[path[-1]], strict=True):
            if pose == path[0]:
                yield (total_m + travel_m) / len(path)
            elif pose not in path:
                yield from means([*path, pose], total_m + travel_m)

    return max(mean for start in range(len(next_poses)) for mean in means([start], 0.0))


@given(st.lists(st.floats(-1, 1), min_size=36, max_size=36))
def test_the_best_gait_is_the_best_of_every_cycle(travels_m):
    next_poses, _ = move_tables(Grid(3, 3), [(1.0, 1.0)] * 9, 0.0)
    travels_m = np.reshape(travels_m, (9, 4))
    assert best_gait_m_per_move(next_poses, travels_m) == pytest.approx(
        best_mean_of_every_cycle(next_poses, travels_m)
    )


def test_the_berkeley_crawler_has_its_known_best_gait():
    """CS188's crawler pivots on its rear corner, and measures both angles from its body."""
    angles = product(np.radians(np.linspace(-30, 30, 9)), np.radians(np.linspace(-150, 0, 13)))
    tips = [
        (80 + 60 * np.cos(arm) + 40 * np.cos(hand), 40 + 60 * np.sin(arm) + 40 * np.sin(hand))
        for arm, hand in angles
    ]
    tables = move_tables(Grid(9, 13), tips, axle_z_m=0.0)
    assert best_gait_m_per_move(*tables) == pytest.approx(3.466, abs=0.0005)


def test_a_grounded_move_agrees_with_tilting_the_body_until_the_tip_is_on_the_floor():
    body, model = Body(), kinematic()

    def reach_m(pose):
        x_m, z_m = body.tip_m(body.angles(pose))
        tips = complex(x_m, z_m - body.wheel_radius_m) * np.exp(1j * np.linspace(0, 0.5, 5000))
        return np.interp(-body.wheel_radius_m, tips.imag, tips.real)

    travel_m = model.travels_m[model.grid.number(Pose(0, 3)), Move.RETRACT]
    assert travel_m == pytest.approx(reach_m(Pose(0, 3)) - reach_m(Pose(0, 2)))


def test_retracing_any_path_undoes_it_in_the_kinematic_model():
    back = [Move(move ^ 1) for move in reversed(STROKE)]
    assert crawl(kinematic(), STROKE)[0] > 0.05
    assert crawl(kinematic(), STROKE + back)[0] == pytest.approx(0)


def test_a_travel_that_is_not_finite_is_a_fault_and_moves_nothing():
    model = kinematic()._replace(travels_m=np.full((25, 4), math.nan))
    before = model.reset()
    with pytest.raises(RobotFault, match="not a finite number"):
        model.step(Move.RAISE)
    assert model.read() == before


@pytest.mark.parametrize("body", [Body(), LARGE], ids=["standard", "large"])
def test_bullet_agrees_with_the_kinematic_model_and_with_its_own_encoder(in_bullet, body):
    true_m, encoder_m = crawl(in_bullet(body), STROKE * 3)
    assert true_m == pytest.approx(crawl(kinematic(body), STROKE * 3)[0], rel=0.1)
    assert encoder_m == pytest.approx(true_m, rel=0.03)


def test_with_no_friction_at_the_tip_it_goes_nowhere(in_bullet):
    gripping_m, _ = crawl(in_bullet(), STROKE * 3)
    sliding_m, _ = crawl(in_bullet(tip_friction=0), STROKE * 3)
    assert abs(sliding_m) < 0.05 * gripping_m


def test_waving_the_arm_in_the_air_moves_nothing(in_bullet):
    robot = in_bullet()
    crawl(robot, [Move.RAISE, Move.RAISE])
    (lifted_m,) = robot.measures()
    for move in [Move.RETRACT, Move.RAISE, Move.EXTEND, Move.LOWER] * 5:
        robot.step(move)
    assert robot.measures()[0] == pytest.approx(lifted_m, abs=0.001)


def test_wheels_that_skid_fool_the_encoder_and_not_the_score(in_bullet):
    true_m, encoder_m = crawl(in_bullet(wheel_friction=0), STROKE * 3)
    assert abs(encoder_m) < 0.05 * true_m


def test_a_servo_too_weak_to_lift_the_body_reports_where_it_stalled(in_bullet):
    robot = in_bullet(Body(servo_torque_n_m=0.06))
    crawl(robot, [Move.LOWER])
    assert robot.read().pose.shoulder == 1


def test_the_same_seed_repeats_exactly_and_another_starts_elsewhere(in_bullet):
    robots = [in_bullet(seed=seed) for seed in (0, 0, 1)]
    first, again, other = ([robot.step(move) for move in STROKE] for robot in robots)
    assert first == again != other
