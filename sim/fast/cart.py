"""The cart-pole's equations as a device, so that emulators work where PyBullet is not installed."""

import numpy as np

from trundle.robot.cartpole import Body, Cart, Push, State
from trundle.robot.cartpole.reading import NO_PUSH
from trundle.sim.fast.cartpole import cart_pole_model
from trundle.sim.track import Track


class EulerCart(Cart):
    def __init__(self, body: Body, track: Track, rng: np.random.Generator, period_s: float) -> None:
        self.period_s = period_s
        self._model = cart_pole_model(body, track, rng)._replace(period_s=period_s)

    def push(self, force_n: float) -> None:
        self._model._replace(force_n=force_n).step(Push.RIGHT)

    def state(self) -> State:
        return State(*self._model.motion.tolist())

    def stand_up(self) -> tuple[()]:
        self._model.reset()
        return ()

    def place(self, state: State) -> None:
        self._model.enter(state, NO_PUSH)
