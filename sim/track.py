"""The world of a cart-pole, and how its trials start in every simulator."""

from typing import Annotated

import numpy as np
from pydantic import Field

from trundle.robot.cartpole import State
from trundle.robot.kernel import kernel
from trundle.robot.ranges import Ranged, within
from trundle.sim.flaws import Flaws


class TrackFlaws(Flaws):
    """How a cart-pole falls short of the textbook's. Each noise is a standard deviation."""

    dead_band_n: Annotated[Ranged, within(0, 10_000)] = 0  # Lost from every push.
    cart_friction_n: Annotated[Ranged, within(0, 10_000)] = 0  # The force that slides the cart.
    pivot_friction_n_m_s: Annotated[Ranged, within(0, 100)] = 0  # Torque for each radian a second.

    position_step_m: Annotated[Ranged, within(0, 1)] = 0  # Of the cart's encoder.
    angle_step_deg: Annotated[Ranged, within(0, 30)] = 0  # Of the pole's encoder.
    position_noise_m: Annotated[Ranged, within(0, 1)] = 0
    velocity_noise_m_per_s: Annotated[Ranged, within(0, 10)] = 0
    angle_noise_deg: Annotated[Ranged, within(0, 30)] = 0
    rate_noise_deg_per_s: Annotated[Ranged, within(0, 1000)] = 0


class Track(TrackFlaws):
    """The `[world]` section of a cart-pole's launch file. The track is level."""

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
