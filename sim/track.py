"""The world of a cart-pole, and how its trials start in every simulator."""

import numpy as np
from pydantic import Field

from trundle.robot.cartpole import State
from trundle.robot.kernel import kernel
from trundle.robot.settings import Settings


class Track(Settings):
    """The `[world]` section of a cart-pole's launch file. The track is level and frictionless."""

    gravity_m_per_s2: float = Field(9.8, ge=0, le=100)
    start_spread: float = Field(0.05, ge=0, le=1)  # Of each of the four numbers, in SI units.


@kernel
def random_start(spread: float, rng: np.random.Generator) -> State:
    return State(
        spread * (2 * rng.random() - 1),
        spread * (2 * rng.random() - 1),
        spread * (2 * rng.random() - 1),
        spread * (2 * rng.random() - 1),
    )
