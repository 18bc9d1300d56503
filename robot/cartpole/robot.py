"""The cart-pole above any device."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from trundle.robot.cartpole.body import Body
from trundle.robot.cartpole.reading import NO_PUSH, Push, Reading, State, force_of, reading_of
from trundle.robot.clock import Clock
from trundle.robot.device import Device
from trundle.robot.interface import checked_action
from trundle.robot.paced import PacedRobot


class Cart(Device, ABC):
    """One step is `push`, a wait until the period ends, then `state`."""

    @abstractmethod
    def push(self, force_n: float) -> None:
        """Apply a force for one period. A simulator advances by that period here."""

    @abstractmethod
    def state(self) -> State: ...

    @abstractmethod
    def stand_up(self) -> Iterable[str]:
        """Bring the cart near the middle and the pole near upright. A simulator does so at once.

        A real rig yields once in each period that it takes: what it asks of the operator, or "".
        """


class CartPoleRobot(PacedRobot[Reading]):
    def __init__(self, cart: Cart, body: Body, clock: Clock) -> None:
        super().__init__(cart, clock, body.period_s)
        self._cart = cart
        self._force_n = body.force_n
        self._reading: Reading | None = None

    def read(self) -> Reading:
        return self._reading or self.reset()

    def measures(self) -> tuple[float]:
        return (abs(self.read().position_m),)

    def _reset(self) -> Reading:
        self._pacer.restart()
        for request, periods in groupby(self._cart.stand_up()):
            if request:
                self.on_request(request)
            for _ in periods:
                self._check_not_halted()
                self._pacer.wait()
        self._pacer.restart()
        return self._sense(NO_PUSH)

    def _step(self, action: Any) -> Reading:
        push = checked_action(action, len(Push))
        self._cart.push(force_of(push, self._force_n))
        self._pacer.wait()
        return self._sense(push)

    def _sense(self, push: int) -> Reading:
        self._reading = reading_of(self._cart.state(), push)
        return self._reading

    def _idle(self) -> None:
        self._cart.push(0.0)
        self._pacer.wait()

    def _enable(self) -> None:
        self._cart.enable()
        self._pacer.restart()
