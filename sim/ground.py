"""The floor on which Stumpy crawls, as a launch file describes it."""

from typing import Annotated

from trundle.robot.ranges import Ranged, within
from trundle.sim.flaws import Flaws


class Ground(Flaws):
    """The `[world]` section of Stumpy's launch file.

    A servo's gain scales its angle from the middle of the joint's positions.
    """

    dead_band_deg: Annotated[Ranged, within(0, 30)] = 0  # A servo stops this short of its goal.
    wheel_slip: Annotated[Ranged, within(0, 0.9)] = 0  # The share of travel that the wheel misses.
    encoder_step_m: Annotated[Ranged, within(0, 0.1)] = 0  # Of travel.
    encoder_noise_m: Annotated[Ranged, within(0, 0.1)] = 0  # A standard deviation.

    tip_friction: Annotated[Ranged, within(0, 2)] = 0.9  # Each is a coefficient, on the floor.
    skid_friction: Annotated[Ranged, within(0, 2)] = 0.3
    wheel_friction: Annotated[Ranged, within(0, 2)] = 0.9
