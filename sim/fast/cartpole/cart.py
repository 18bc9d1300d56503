"""The cart-pole's equations as a device, so that emulators work where PyBullet is not installed."""

import numpy as np

from trundle.robot.cartpole import Body, State
from trundle.sim.cartpole.cart import SimulatedCart
from trundle.sim.cartpole.track import Track
from trundle.sim.fast.cartpole.model import mechanics, typical_mechanics


class EulerCart(SimulatedCart):
    def __init__(self, body: Body, track: Track, rng: np.random.Generator, period_s: float) -> None:
        super().__init__(body, track, rng, period_s)
        self._mechanics = typical_mechanics(body, track)
        self._state = State(0.0, 0.0, 0.0, 0.0)

    def true_state(self) -> State:
        return self._state

    def place(self, state: State) -> None:
        self._state = State(*map(float, state))

    def advance(self, force_n: float, friction_n_m: float, duration_s: float) -> None:
        self.place(self._mechanics.after(self._state, force_n, friction_n_m, duration_s))

    def _weigh(self, cart_mass_kg: float, pole_mass_kg: float) -> None:
        half_m, gravity_m_per_s2 = self._mechanics.half_length_m, self._mechanics.gravity_m_per_s2
        self._mechanics = mechanics(cart_mass_kg, pole_mass_kg, half_m, gravity_m_per_s2)
