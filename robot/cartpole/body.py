"""The one description of a cart-pole from which every backend builds its rig."""

import math
from typing import Annotated, Any, Self

from pydantic import Field

from trundle.robot.cartpole.reading import Push
from trundle.robot.limits import Limits
from trundle.robot.ranges import Ranged, within
from trundle.robot.settings import Settings

MOST_IN_FLIGHT = 50


class Body(Settings):
    """The `[robot]` section of a cart-pole's launch file. The pole is a uniform rod."""

    cart_mass_kg: Annotated[Ranged, within(0.01, 1000)] = 1
    """The cart's mass, without the pole."""
    pole_mass_kg: Annotated[Ranged, within(0.001, 1000)] = 1
    """The pole's mass. Gymnasium's is 0.1."""
    pole_half_length_m: float = Field(0.5, ge=0.01, le=10)
    """From the pivot to the pole's middle."""
    force_n: float = Field(10, gt=0, le=10_000)
    """The force of each push, to the left or the right."""
    period_s: float = Field(0.02, ge=0.001, le=1)
    """The time from one decision to the next."""
    pushes_in_flight: int | None = Field(None, ge=0, le=MOST_IN_FLIGHT)
    """How many pushes a learner predicts across. Left out: enough for the longest delay."""

    def in_flight(self, delay_s: float) -> int:
        """Return how many pushes to allow for. One that is partly shown counts too."""
        if self.pushes_in_flight is not None:
            return self.pushes_in_flight
        return min(math.ceil(round(delay_s / self.period_s, 9)), MOST_IN_FLIGHT)

    def meaning(self) -> dict[str, Any]:
        return {"actions": [push.name for push in Push], "robot.period_s": self.period_s}

    def limited_to(self, limits: Limits) -> Self:
        """Return this body. A cart is bounded by its force and its track: it must be quick."""
        return self
