"""The one description of a cart-pole from which every backend builds its rig."""

from typing import Any, Self

from pydantic import Field

from trundle.robot.cartpole.reading import Push
from trundle.robot.limits import Limits
from trundle.robot.settings import Settings


class Body(Settings):
    """The `[robot]` section of a cart-pole's launch file. The pole is a uniform rod."""

    cart_mass_kg: float = Field(1, ge=0.01, le=1000)
    pole_mass_kg: float = Field(1, ge=0.001, le=1000)
    pole_half_length_m: float = Field(0.5, ge=0.01, le=10)  # From the pivot to its middle.
    force_n: float = Field(10, gt=0, le=10_000)
    period_s: float = Field(0.02, ge=0.001, le=1)
    pushes_in_flight: int = Field(0, ge=0, le=2)  # The latest ones, not yet shown in a reading.

    def meaning(self) -> dict[str, Any]:
        meaning = {"actions": [push.name for push in Push], "robot.period_s": self.period_s}
        if self.pushes_in_flight:
            meaning["robot.pushes_in_flight"] = self.pushes_in_flight
        return meaning

    def within(self, limits: Limits) -> Self:
        """Return this body. A cart is bounded by its force and its track: it must be quick."""
        return self
