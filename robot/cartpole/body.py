"""The one description of a cart-pole from which every backend builds its rig."""

from typing import Any

from pydantic import Field

from trundle.robot.cartpole.reading import Push
from trundle.robot.settings import Settings


class Body(Settings):
    """The `[robot]` section of a cart-pole's launch file. The pole is a uniform rod."""

    cart_mass_kg: float = Field(1, ge=0.01, le=1000)
    pole_mass_kg: float = Field(1, ge=0.001, le=1000)
    pole_half_length_m: float = Field(0.5, ge=0.01, le=10)  # From the pivot to its middle.
    force_n: float = Field(10, gt=0, le=10_000)
    period_s: float = Field(0.02, ge=0.001, le=1)

    def meaning(self) -> dict[str, Any]:
        return {"actions": [push.name for push in Push], "robot.period_s": self.period_s}
