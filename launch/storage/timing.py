"""The delay that a policy was trained for. It is saved with the policy, and with a checkpoint."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Timing(NamedTuple):
    least_delay_s: float = 0.0
    most_delay_s: float = 0.0
    in_flight: int = 0  # How many commands the learner allows for. Its arrays' shapes follow this.


def timing_in(header: Mapping[str, Any]) -> Timing:
    """Read a saved timing. Files without one are from simulators that had no delay."""
    if "timing" in header:
        return Timing(**header["timing"])
    return Timing(in_flight=header["meaning"].get("robot.pushes_in_flight", 0))
