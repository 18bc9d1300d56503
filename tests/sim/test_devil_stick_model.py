"""The devil stick against Newton's laws, written here in the room's frame with no mirror."""

import numpy as np
import pytest

from trundle.robot.devilstick import Body
from trundle.sim.fast.devilstick import Throws, devil_stick_model, steady_juggle

QUIET = {"impulse_noise": 0, "offset_noise_m": 0}


def model(body=None, **throws):
    return devil_stick_model(body or Body(), Throws(**throws), np.random.default_rng(0))


def test_hits_and_flights_obey_newtons_laws():
    world, gravity = model(**QUIET), np.array([0, -9.81])
    x, y, vx, vy, spin = world.reset().arrival
    centre, velocity, angle, rate = np.array([x, y]), np.array([vx, vy]), np.pi / 6, -spin
    for side, (impulse, offset) in zip(
        [1, -1, 1], [(0.36, 0.09), (0.3, 0.11), (0.4, 0.07)], strict=True
    ):
        along, normal = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        arm, blow = offset * along, side * impulse * normal  # Always from below.
        velocity = velocity + blow / 0.1
        rate += (arm[0] * blow[1] - arm[1] * blow[0]) / (0.1 * 0.5**2 / 12)
        flight_s = (np.pi - 2 * angle) / rate
        centre = centre + velocity * flight_s + gravity * flight_s**2 / 2
        velocity, angle = velocity + gravity * flight_s, np.pi - angle
        reading = world.step((impulse, offset))
        mirrored = np.array([*centre, *velocity, rate]) * [-side, 1, -side, 1, side]
        assert (*reading.arrival, reading.flight_s) == pytest.approx((*mirrored, flight_s))


@pytest.mark.parametrize(
    ("body", "throw_s"), [(Body(), 0.3), (Body(mass_kg=0.3, length_m=0.4), 0.2)]
)
def test_without_noise_the_steady_hit_repeats(body, throw_s):
    world = model(body, throw_s=throw_s, start_spread=0, **QUIET)
    start = world.reset()
    for _ in range(50):
        reading = world.step(steady_juggle(body, throw_s)[1])
    assert reading.arrival == pytest.approx(start.arrival, abs=1e-6)
    assert (reading.flight_s, reading.dropped) == (pytest.approx(throw_s), False)


def test_the_noise_has_the_size_that_is_set():
    world, hits = model(start_spread=0, impulse_noise=0.05, offset_noise_m=0.004), []
    for _ in range(2000):
        before, after = world.reset().arrival, world.step((0.34, 0.09)).arrival
        impulse = 0.1 * (after.out_m_per_s + before.out_m_per_s) / np.sin(np.pi / 6)
        hits.append((impulse, (after[4] + before[4]) * 0.1 * 0.5**2 / 12 / impulse))
    assert np.mean(hits, axis=0) == pytest.approx([0.34, 0.09], rel=0.01)
    assert np.std(hits, axis=0) == pytest.approx([0.05 * 0.34, 0.004], rel=0.06)


@pytest.mark.parametrize("hit", [(0, 0.1), (0.34, 0), (1, 0.02), (-5, -5)], ids=str)
def test_a_hit_that_does_not_turn_it_or_sends_it_out_of_reach_drops_it(hit):
    world = model(**QUIET)
    world.reset()
    assert world.step(hit).dropped
