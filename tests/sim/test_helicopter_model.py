"""The helicopter against its published equations, written here with scipy's rotations."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from trundle.controllers.helicopter.task import Tracking
from trundle.robot.helicopter.geometry import rates_between, turned
from trundle.robot.helicopter.pattern import PATTERNS
from trundle.robot.helicopter.reading import has_crashed
from trundle.sim.fast.helicopter import Sky, helicopter_model


def model(seed=0, **sky):
    world = helicopter_model(Sky(**sky), np.random.default_rng(seed))
    world.reset()
    return world


def test_it_follows_the_published_equations():
    world = model(wind_m_per_s=5, wind_from_deg=np.degrees(np.arctan2(4, 3)))
    rng, gusts, attitude = np.random.default_rng(0), np.zeros(6), Rotation.identity()
    position, velocity, rates = np.zeros((3, 3))
    sigma = np.array([0.1941, 0.2975, 0.6058, 0.1508, 0.2492, 0.0734])
    for sticks in np.random.default_rng(1).uniform(-0.4, 0.4, (8, 4)):
        gusts = 0.8 * gusts + 0.2 * 2 * sigma * rng.standard_normal(6)
        for _ in range(10):
            position = position + 0.01 * velocity
            air = attitude.inv().apply(velocity) + attitude.inv().apply([3, 4, 0]) * [1, 1, 0]
            push = air * [-0.18, -0.43, -0.49] + [0, -0.54, -42.15 * sticks[3]] + gusts[:3]
            velocity = velocity + 0.01 * np.add(attitude.apply(push), [0, 0, 9.81])
            attitude = attitude * Rotation.from_rotvec(0.01 * rates)
            twist = rates * [-12.78, -10.12, -8.16] + sticks[:3] * [33.04, -33.32, 70.54]
            rates = rates + 0.01 * (twist + gusts[3:])
        seen = *attitude.inv().apply([velocity, position]), rates, attitude.as_quat()[:3]
        assert world.step(sticks).errors == pytest.approx(np.concatenate(seen), abs=1e-12)


def test_the_sticks_saturate():
    assert model().step((7.0, -7.0, 0.5, 2.0)) == model().step((1.0, -1.0, 0.5, 1.0))


@pytest.mark.parametrize(("pattern", "collective"), [("hover", 1), ("inverted", -1)])
def test_the_collective_that_balances_gravity_holds_the_height(pattern, collective):
    world = model(pattern=pattern, gusts=0)
    for _ in range(10):
        reading = world.step((0, 0, 0, collective * 9.81 / 42.15))
    assert reading.motion.position_m[2] == pytest.approx(0, abs=1e-9)


def test_the_circle_is_a_motion_with_its_nose_to_the_centre():
    before, now, then = (PATTERNS["circle"].target(steps) for steps in (99, 100, 101))
    travel_m = np.subtract(then.position_m, before.position_m)
    assert now.velocity_m_per_s == pytest.approx(travel_m / 0.2, abs=1e-3)
    assert np.linalg.norm(now.velocity_m_per_s) == pytest.approx(2)
    assert Rotation.from_quat(now.attitude).apply([-5, 0, 0]) == pytest.approx(now.position_m)
    assert rates_between(now.attitude, then.attitude, 0.1) == pytest.approx(now.rates_rad_per_s)
    assert turned(now.attitude, now.rates_rad_per_s, 0.1) == pytest.approx(then.attitude)


@pytest.mark.parametrize("place", range(12))
def test_each_error_has_its_published_limit(place):
    limit = np.repeat([5, 20, 4 * np.pi, np.sin(np.radians(15))], 3) * np.eye(12)[place]
    assert not has_crashed(tuple(0.99 * limit))
    assert has_crashed(tuple(-1.01 * limit))


def test_a_crash_pays_for_the_rest_of_the_flight():
    world = model(gusts=0)
    while not (reading := world.step((0, 0, 0, 0))).crashed:
        cost = np.square(reading.errors).sum()
        assert Tracking().judge(None, reading) == (pytest.approx(-cost), False)
    assert reading.steps == 6  # Falling against drag, it passes 5 m/s at 0.59 s.
    assert Tracking().judge(None, reading) == (pytest.approx(-1749 * 5994, rel=1e-3), True)
    assert world.measures()[1] == 1
