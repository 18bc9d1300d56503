"""The cart-pole's equations of motion (Barto, Sutton and Anderson, 1983)."""

import math
from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Floats, Ints
from trundle.robot.cartpole import Body, Reading, State
from trundle.robot.cartpole.reading import NO_PUSH, force_of, reading_of
from trundle.robot.kernel import kernel, part
from trundle.robot.ranges import middle
from trundle.sim.cartpole.cart import CartFlaws, cart_flaws, is_flawed
from trundle.sim.cartpole.track import AT, Track, random_start


@part
class Mechanics(NamedTuple):
    per_mass_kg: float  # Of cart and pole together.
    pole_share: float  # Of that mass.
    per_moment_kg_m: float  # Of the pole, about its pivot.
    half_length_m: float
    gravity_m_per_s2: float

    def after(self, state: State, force_n: float, friction_n_m: float, dt: float) -> State:
        """Take one explicit Euler step."""
        x, velocity, angle, rate = state
        sin, cos = math.sin(angle), math.cos(angle)
        share, length = self.pole_share, self.half_length_m
        thrust = force_n * self.per_mass_kg + share * length * rate**2 * sin
        toppling = self.gravity_m_per_s2 * sin - friction_n_m * self.per_moment_kg_m
        spin_up = (toppling - cos * thrust) / (length * (4 / 3 - share * cos**2))
        speed_up = thrust - share * length * spin_up * cos
        return State(
            x + dt * velocity, velocity + dt * speed_up, angle + dt * rate, rate + dt * spin_up
        )


@kernel
def mechanics(cart_kg: float, pole_kg: float, half_m: float, gravity_m_per_s2: float) -> Mechanics:
    mass_kg = cart_kg + pole_kg
    return Mechanics(
        1 / mass_kg, pole_kg / mass_kg, 1 / (pole_kg * half_m), half_m, gravity_m_per_s2
    )


@part
class CartPoleModel(NamedTuple):
    """The textbook's cart-pole: one step of the equations in each period."""

    motion: Floats  # A `State`.
    last_push: Ints
    rng: np.random.Generator
    mechanics: Mechanics
    force_n: float
    period_s: float
    start_spread: float

    def reset(self) -> Reading:
        return self.enter(random_start(self.start_spread, self.rng), NO_PUSH)

    def step(self, action: int) -> Reading:
        force_n = force_of(action, self.force_n)
        after = self.mechanics.after(self.true_state(), force_n, 0.0, self.period_s)
        return self.enter(after, action)

    def read(self) -> Reading:
        return reading_of(self.true_state(), int(self.last_push[0]))

    def measures(self) -> tuple[float]:
        return (abs(self.motion[0]),)

    def true_state(self) -> State:
        return State(self.motion[0], self.motion[1], self.motion[2], self.motion[3])

    def place(self, state: State) -> None:
        self.motion[0], self.motion[1], self.motion[2], self.motion[3] = state

    def enter(self, state: State, action: int) -> Reading:
        self.place(state)
        self.last_push[0] = action
        return reading_of(state, action)


@part
class FlawedCartPole(NamedTuple):
    """The same behind its flaws. It is a part of its own, so that they cost the other nothing."""

    perfect: CartPoleModel
    flaws: CartFlaws

    def reset(self) -> Reading:
        self.perfect.reset()
        self.flaws.begin_trial()
        return self.read()

    def step(self, action: int) -> Reading:
        self.flaws.push(self, force_of(action, self.perfect.force_n))
        self.perfect.last_push[0] = action
        return self.read()

    def read(self) -> Reading:
        return reading_of(self.flaws.sensed(self.true_state()), int(self.perfect.last_push[0]))

    def measures(self) -> tuple[float]:
        return self.perfect.measures()

    def true_state(self) -> State:
        return self.perfect.true_state()

    def place(self, state: State) -> None:
        self.perfect.place(state)

    def advance(self, force_n: float, friction_n_m: float, duration_s: float) -> None:
        drawn, usual = self.flaws.draws.drawn, self.perfect.mechanics
        cart_kg, pole_kg = drawn[AT.cart_mass_kg], drawn[AT.pole_mass_kg]
        weighed = mechanics(cart_kg, pole_kg, usual.half_length_m, usual.gravity_m_per_s2)
        self.place(weighed.after(self.true_state(), force_n, friction_n_m, duration_s))


def typical_mechanics(body: Body, track: Track) -> Mechanics:
    masses_kg = middle(body.cart_mass_kg), middle(body.pole_mass_kg)
    return mechanics(*masses_kg, body.pole_half_length_m, track.gravity_m_per_s2)


def cart_pole_model(
    body: Body, track: Track, rng: np.random.Generator
) -> CartPoleModel | FlawedCartPole:
    perfect = CartPoleModel(
        motion=np.zeros(4),
        last_push=np.zeros(1, np.int64),
        rng=rng,
        mechanics=typical_mechanics(body, track),
        force_n=body.force_n,
        period_s=body.period_s,
        start_spread=track.start_spread,
    )
    if not is_flawed(body, track):
        return perfect
    return FlawedCartPole(perfect, cart_flaws(body, track, rng, body.period_s))
