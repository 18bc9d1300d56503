"""Both simulators against Gymnasium, and against the equations integrated finely."""

import math
from contextlib import closing

import gymnasium
import numpy as np
import pytest
from scipy.integrate import solve_ivp

from trundle.robot.cartpole import Body, State
from trundle.sim.bullet.cartpole import BulletCart
from trundle.sim.cartpole.track import Track
from trundle.sim.fast.cartpole.model import cart_pole_model


def steadying(state):
    return int(np.dot(state[:4], [0.1, 0.3, 3, 1]) > 0)


def test_with_a_light_pole_it_follows_gymnasiums_trajectory():
    model = cart_pole_model(Body(pole_mass_kg=0.1), Track(), np.random.default_rng(0))
    peer = gymnasium.make("CartPole-v1").unwrapped
    peer.reset(seed=0)
    reading = model.reset()
    peer.state = np.array(reading[:4])
    for _ in range(100):
        action = steadying(reading)
        reading = model.step(action)
        assert not peer.step(action)[2]
        assert reading[:4] == pytest.approx(peer.state, abs=1e-9)


def true_motion(body, state, force_n):
    """Solve Lagrange's equations for a cart and a uniform rod, in matrix form, over one period."""
    pole_kg, half_m = body.pole_mass_kg, body.pole_half_length_m

    def rates(_, state):
        _, velocity, angle, rate = state
        coupling = pole_kg * half_m * math.cos(angle)
        inertia = [[body.cart_mass_kg + pole_kg, coupling], [coupling, 4 / 3 * pole_kg * half_m**2]]
        moment = pole_kg * half_m * math.sin(angle)
        speed_up, spin_up = np.linalg.solve(inertia, [force_n + moment * rate**2, moment * 9.8])
        return velocity, speed_up, rate, spin_up

    return solve_ivp(rates, (0, body.period_s), state, rtol=1e-10, atol=1e-12).y[:, -1]


BODIES = [
    Body(),
    Body(pole_mass_kg=0.1),
    Body(cart_mass_kg=0.4, pole_mass_kg=0.05, pole_half_length_m=0.2, force_n=2, period_s=0.01),
]


@pytest.mark.parametrize("body", BODIES)
def test_the_fast_model_converges_on_the_true_motion_as_its_period_shrinks(body):
    fine = body.model_copy(update={"period_s": body.period_s / 1000})
    model = cart_pole_model(fine, Track(start_spread=0.5), np.random.default_rng(1))
    start = model.reset()
    end = [model.step(1) for _ in range(1000)][-1]
    assert end[:4] == pytest.approx(true_motion(body, start[:4], body.force_n), abs=2e-5)


@pytest.mark.parametrize("body", BODIES)
def test_each_bullet_step_agrees_with_the_equations(body):
    model = cart_pole_model(body, Track(), np.random.default_rng(0))
    with closing(BulletCart(body, Track(), np.random.default_rng(0))) as cart:
        cart.stand_up()
        for _ in range(100):
            before, action = cart.state(), steadying(cart.state())
            force_n = body.force_n if action else -body.force_n
            cart.push(force_n)
            assert cart.state() == pytest.approx(true_motion(body, before, force_n), abs=5e-4)
            model.enter(State(*before), action)
            assert cart.state() == pytest.approx(model.step(action)[:4], abs=4e-3)


def test_starts_are_uniform_within_5_hundredths():
    model = cart_pole_model(Body(), Track(), np.random.default_rng(0))
    starts = np.array([model.reset()[:4] for _ in range(2000)])
    assert np.abs(starts).max(axis=0) == pytest.approx([0.05] * 4, abs=0.001)
    assert starts.std(axis=0) == pytest.approx([0.1 / 12**0.5] * 4, rel=0.05)
