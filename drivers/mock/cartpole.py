"""A scripted cart-pole."""

from collections.abc import Sequence
from itertools import cycle

from pydantic import Field

from trundle.drivers.mock.record import record
from trundle.robot.cartpole import Body, Cart, CartPoleRobot, State
from trundle.robot.clock import Clock, SimulatedClock
from trundle.robot.settings import Settings


class CartCue(Settings):
    """One scripted reading. It may hold NaN, as a broken sensor's would."""

    position_m: float = Field(0, allow_inf_nan=True)
    """The cart's position."""
    velocity_m_per_s: float = Field(0, allow_inf_nan=True)
    """The cart's velocity."""
    angle_rad: float = Field(0, allow_inf_nan=True)
    """The pole's angle."""
    rate_rad_per_s: float = Field(0, allow_inf_nan=True)
    """The pole's rate of turn."""


class Script(Settings):
    """The `[mock]` section of a launch file."""

    cues: tuple[CartCue, ...] = Field((CartCue(),), min_length=1)
    """The readings to give, in turn."""


class MockCartPole(CartPoleRobot):
    """Each `reset` and `step` gives the next cue. After the last one, the script starts again."""

    def __init__(
        self, cues: Sequence[CartCue] = (), body: Body | None = None, clock: Clock | None = None
    ) -> None:
        self._scripted = _ScriptedCart(cues or [CartCue()])
        super().__init__(self._scripted, body or Body(), clock or SimulatedClock())

    @property
    def forces_n(self) -> list[float]:
        """The force of each step, oldest first."""
        return list(self._scripted.forces_n)

    @property
    def motors_on(self) -> bool:
        return self._scripted.enabled


class _ScriptedCart(Cart):
    def __init__(self, cues: Sequence[CartCue]) -> None:
        self._states = cycle([State(**cue.model_dump()) for cue in cues])
        self.forces_n = record()
        self.enabled = False

    def push(self, force_n: float) -> None:
        self.forces_n.append(force_n)

    def state(self) -> State:
        return next(self._states)

    def stand_up(self) -> tuple[()]:
        return ()

    def enable(self) -> None:
        self.enabled = True

    def disable(self) -> None:
        self.enabled = False
