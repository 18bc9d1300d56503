"""The delay that a policy was trained for. It is saved with the policy, and with a checkpoint."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from trundle.robot import cartpole
from trundle.robot.ranges import lowest
from trundle.robot.settings import Settings
from trundle.sim.flaws.settings import Flaws


class Timing(NamedTuple):
    least_delay_s: float = 0.0
    most_delay_s: float = 0.0
    in_flight: int = 0  # How many commands the learner allows for. Its arrays' shapes follow this.


def timing_for(body: Settings, world: Settings, saved: Timing | None = None) -> Timing:
    """Return the timing of a world. A saved policy brings along the commands that it needs."""
    if not isinstance(world, Flaws):
        return Timing()
    # The other robots wait for each move to end, so none of their commands is ever in flight.
    needed = body.in_flight(world.longest_delay_s) if isinstance(body, cartpole.Body) else 0
    in_flight = max(needed, saved.in_flight if saved else 0)
    return Timing(lowest(world.delay_s), world.longest_delay_s, in_flight)


def timing_in(header: Mapping[str, Any]) -> Timing:
    """Read a saved timing. Files without one are from simulators that had no delay."""
    if "timing" in header:
        return Timing(**header["timing"])
    return Timing(in_flight=header["meaning"].get("robot.pushes_in_flight", 0))
