"""The world of a cart-pole, and how its trials start in every simulator."""

from typing import Annotated

import numpy as np
from pydantic import Field

from trundle.robot.cartpole import State
from trundle.robot.kernel import kernel
from trundle.robot.ranges import Ranged, within
from trundle.sim.flaws.draws import places_of
from trundle.sim.flaws.settings import Flaws


class TrackFlaws(Flaws):
    """How a cart-pole falls short of the textbook's. Each noise is a standard deviation."""

    dead_band_n: Annotated[Ranged, within(0, 10_000)] = 0
    """The force that is lost from every push."""
    cart_friction_n: Annotated[Ranged, within(0, 10_000)] = 0
    """The force that slides the cart."""
    pivot_friction_n_m_s: Annotated[Ranged, within(0, 100)] = 0
    """The torque that brakes the pole, for each radian a second."""

    position_step_m: Annotated[Ranged, within(0, 1)] = 0
    """One count of the cart's encoder."""
    angle_step_deg: Annotated[Ranged, within(0, 30)] = 0
    """One count of the pole's encoder."""
    position_noise_m: Annotated[Ranged, within(0, 1)] = 0
    """The standard deviation of the error in the cart's position."""
    velocity_noise_m_per_s: Annotated[Ranged, within(0, 10)] = 0
    """The standard deviation of the error in the cart's velocity."""
    angle_noise_deg: Annotated[Ranged, within(0, 30)] = 0
    """The standard deviation of the error in the pole's angle."""
    rate_noise_deg_per_s: Annotated[Ranged, within(0, 1000)] = 0
    """The standard deviation of the error in the pole's rate of turn."""


class Track(TrackFlaws):
    """The `[world]` section of a cart-pole's launch file. The track is level."""

    gravity_m_per_s2: float = Field(9.8, ge=0, le=100)
    """The acceleration of free fall."""
    start_spread: float = Field(0.05, ge=0, le=1)
    """Each of the state's four numbers starts within this of zero, in SI units."""


AT = places_of(Track, "cart_mass_kg", "pole_mass_kg")


@kernel
def random_start(spread: float, rng: np.random.Generator) -> State:
    return State(
        spread * (2 * rng.random() - 1),
        spread * (2 * rng.random() - 1),
        spread * (2 * rng.random() - 1),
        spread * (2 * rng.random() - 1),
    )
