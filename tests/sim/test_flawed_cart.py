"""The cart-pole's flaws in both simulators, against Newton and against each other."""

import math
from contextlib import ExitStack, closing

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from trundle.robot.cartpole import Body, State
from trundle.robot.kernel import native
from trundle.sim.bullet.cartpole import BulletCart
from trundle.sim.cartpole.track import Track
from trundle.sim.fast.cartpole.cart import EulerCart
from trundle.sim.fast.cartpole.model import CartPoleModel, cart_pole_model

BARE = Body(cart_mass_kg=2, pole_mass_kg=0.001)  # Next to no pole: the cart obeys F = m a.
REST = State(0, 0, 0, 0)


@pytest.fixture(params=["fast", "bullet"])
def build(request):
    with ExitStack() as cleanup:

        def cart(body=BARE, period_s=0.02, **flaws):
            rng, track = np.random.default_rng(0), Track(start_spread=0, **flaws)
            if request.param == "fast":
                return EulerCart(body, track, rng, period_s)
            return cleanup.enter_context(closing(BulletCart(body, track, rng, period_s=period_s)))

        yield cart


def pushed(cart, forces_n):
    cart.stand_up()
    return np.array([(cart.push(force_n), cart.state())[1] for force_n in forces_n])


@pytest.mark.parametrize("delay_s", [0.003, 0.02, 0.033, 0.06])
def test_a_push_takes_effect_after_exactly_the_delay(build, delay_s):
    speeds = pushed(build(delay_s=delay_s), [10, -10, -10, 0, 0, 0, 0])[:, 1]
    since_s = 0.02 * np.arange(1, 8) - delay_s
    impulses = 10 * (np.clip(since_s, 0, 0.02) - np.clip(since_s - 0.02, 0, 0.04))
    assert speeds == pytest.approx(impulses / 2, abs=1e-4)


def test_jitter_adds_up_to_its_size_to_each_delay(build):
    cart = build(delay_s=0.01, jitter_s=0.008)
    delays_s = np.array([0.02 - pushed(cart, [10])[0, 1] / 5 for _ in range(200)])
    assert np.quantile(delays_s, [0, 0.5, 1]) == pytest.approx([0.01, 0.014, 0.018], abs=9e-4)


def test_jitter_of_many_periods_keeps_the_pushes_in_order(build):
    speeds = pushed(build(jitter_s=0.2), range(60))[:, 1]
    forces_n = np.diff(speeds) * 2 / 0.02
    assert np.diff(forces_n).min() > -0.1
    assert 48 < forces_n[-1] < 59


def test_no_push_outlives_its_trial(build):
    cart = build(delay_s=0.05)
    pushed(cart, [10] * 5)
    assert not pushed(cart, [0] * 5).any()


@pytest.mark.parametrize(("force_n", "net_n"), [(10, 7), (-10, -7), (2, 0), (0.5, 0)])
def test_gain_dead_band_and_friction_leave_the_net_force(build, force_n, net_n):
    cart = build(motor_gain=1.25, dead_band_n=1.6, cart_friction_n=3.5)
    assert pushed(cart, [force_n] * 5)[-1, 1] == pytest.approx(net_n / 2 * 0.1, abs=1e-3)


def test_friction_stops_a_coasting_cart_and_never_turns_it_round(build):
    speeds = pushed(build(cart_friction_n=4), [14] + [0] * 6)[:, 1]
    assert speeds == pytest.approx([0.1, 0.06, 0.02, 0, 0, 0, 0], abs=1e-3)


def test_a_hanging_pole_is_damped_as_a_pendulum_is(build):
    cart = build(Body(cart_mass_kg=1000), 0.001, pivot_friction_n_m_s=0.3)
    cart.place(State(0, 0, math.pi - 0.3, 0))
    for _ in range(800):
        cart.push(0.0)

    def rates(_, swing):
        return swing[1], (0.5 * 9.8 * math.sin(swing[0]) - 0.3 * swing[1]) / (4 / 3 * 0.5**2)

    expected = solve_ivp(rates, (0, 0.8), (math.pi - 0.3, 0), rtol=1e-8).y[:, -1]
    assert cart.state()[2:] == pytest.approx(expected, abs=5e-3)


def test_each_trial_draws_its_own_mass_and_keeps_it(build):
    cart = build(Body(cart_mass_kg=[1, 3], pole_mass_kg=0.001))
    speeds = np.array([pushed(cart, [10, 10])[:, 1] for _ in range(100)])
    assert np.quantile(0.2 / speeds[:, 0], [0, 0.5, 1]) == pytest.approx([1, 2, 3], abs=0.2)
    assert speeds[:, 1] == pytest.approx(2 * speeds[:, 0], rel=1e-3)


def test_noise_and_steps_touch_the_readings_and_not_the_motion(build):
    sizes = {"position_noise_m": 0.01, "velocity_noise_m_per_s": 0.02, "rate_noise_deg_per_s": 3}
    cart = build(angle_noise_deg=2, angle_step_deg=0.5, position_step_m=0.001, **sizes)
    readings = pushed(cart, [0] * 600)
    assert cart.true_state() == REST
    assert cart.state() == cart.state()
    assert readings.std(axis=0) == pytest.approx([0.01, 0.02, *np.radians([2, 3])], rel=0.07)
    counts = readings[:, [0, 2]] / [0.001, math.radians(0.5)]
    assert counts == pytest.approx(counts.round())


def test_the_compiled_model_follows_bullet_with_every_flaw_drawn():
    body = Body(cart_mass_kg=[0.5, 2], pole_mass_kg=[0.1, 1], period_s=0.005)
    flaws = {"delay_s": [0, 0.03], "motor_gain": [0.5, 1.5], "cart_friction_n": [0, 3]}
    track = Track(jitter_s=0.01, pivot_friction_n_m_s=[0, 0.1], angle_noise_deg=1, **flaws)
    model = native(cart_pole_model(body, track, np.random.default_rng(0)))
    with closing(BulletCart(body, track, np.random.default_rng(0))) as cart:
        for actions in np.random.default_rng(1).integers(2, size=(5, 30)).tolist():
            model.reset()
            readings = np.array([model.step(action)[:4] for action in actions])
            assert pushed(cart, [20 * a - 10 for a in actions]) == pytest.approx(readings, abs=0.01)


def test_a_world_without_flaws_runs_the_bare_equations():
    track = Track(delay_s=[0, 0], motor_gain=1, gravity_m_per_s2=3)
    assert type(cart_pole_model(Body(), track, np.random.default_rng(0))) is CartPoleModel
