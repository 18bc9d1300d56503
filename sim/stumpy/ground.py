"""The floor on which Stumpy crawls, as a launch file describes it."""

from typing import Annotated

from trundle.robot.ranges import Ranged, within
from trundle.sim.flaws.draws import places_of
from trundle.sim.flaws.settings import Flaws

PART_SHARE = 0.05  # Of Stumpy's mass, for the wheels and for each link of the arm.


class Ground(Flaws):
    """The `[world]` section of Stumpy's launch file.

    A servo's gain scales its angle from the middle of the joint's positions.
    """

    dead_band_deg: Annotated[Ranged, within(0, 30)] = 0
    """A servo stops this far short of its goal."""
    wheel_slip: Annotated[Ranged, within(0, 0.9)] = 0
    """The share of the body's travel that the free wheel misses."""
    encoder_step_m: Annotated[Ranged, within(0, 0.1)] = 0
    """The travel in one count of the encoder."""
    encoder_noise_m: Annotated[Ranged, within(0, 0.1)] = 0
    """The standard deviation of the error in the encoder's travel."""

    tip_friction: Annotated[Ranged, within(0, 2)] = 0.9
    """The coefficient of friction of the arm's tip on the floor."""
    skid_friction: Annotated[Ranged, within(0, 2)] = 0.3
    """The coefficient of friction of the skid on the floor."""
    wheel_friction: Annotated[Ranged, within(0, 2)] = 0.9
    """The coefficient of friction of the wheels on the floor."""


AT = places_of(Ground, "mass_kg")
