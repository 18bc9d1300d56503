"""The cart-pole's equations of motion (Barto, Sutton and Anderson, 1983), without friction."""

import math
from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Floats, Ints
from trundle.robot.cartpole import Body, Reading, State
from trundle.robot.cartpole.reading import NO_PUSH, force_of, reading_of
from trundle.robot.kernel import part
from trundle.sim.track import Track, random_start


@part
class CartPoleModel(NamedTuple):
    """One explicit Euler step per period."""

    motion: Floats  # A `State`.
    last_push: Ints
    rng: np.random.Generator
    per_mass_kg: float  # Of cart and pole together.
    pole_share: float  # Of that mass.
    half_length_m: float
    force_n: float
    period_s: float
    gravity_m_per_s2: float
    start_spread: float

    def reset(self) -> Reading:
        return self.enter(random_start(self.start_spread, self.rng), NO_PUSH)

    def step(self, action: int) -> Reading:
        x, velocity, angle, rate = self.state()
        sin, cos = math.sin(angle), math.cos(angle)
        share, length, dt = self.pole_share, self.half_length_m, self.period_s
        thrust = force_of(action, self.force_n) * self.per_mass_kg + share * length * rate**2 * sin
        spin_up = (self.gravity_m_per_s2 * sin - cos * thrust) / (length * (4 / 3 - share * cos**2))
        speed_up = thrust - share * length * spin_up * cos
        after = State(
            x + dt * velocity, velocity + dt * speed_up, angle + dt * rate, rate + dt * spin_up
        )
        return self.enter(after, action)

    def read(self) -> Reading:
        return reading_of(self.state(), int(self.last_push[0]))

    def measures(self) -> tuple[float]:
        return (abs(self.motion[0]),)

    def state(self) -> State:
        return State(self.motion[0], self.motion[1], self.motion[2], self.motion[3])

    def enter(self, state: State, action: int) -> Reading:
        self.motion[0], self.motion[1], self.motion[2], self.motion[3] = state
        self.last_push[0] = action
        return reading_of(state, action)


def cart_pole_model(body: Body, track: Track, rng: np.random.Generator) -> CartPoleModel:
    mass_kg = body.cart_mass_kg + body.pole_mass_kg
    return CartPoleModel(
        motion=np.zeros(4),
        last_push=np.zeros(1, np.int64),
        rng=rng,
        per_mass_kg=1 / mass_kg,
        pole_share=body.pole_mass_kg / mass_kg,
        half_length_m=body.pole_half_length_m,
        force_n=body.force_n,
        period_s=body.period_s,
        gravity_m_per_s2=track.gravity_m_per_s2,
        start_spread=track.start_spread,
    )
