"""The competition's twelve numbers and four sticks."""

from typing import Any, NamedTuple

from trundle.launch.rigs.spaces import Spaces
from trundle.robot.helicopter.reading import MOST_MOTION, STICK_RANGES, Errors, Reading
from trundle.robot.kernel import part


@part
class TrackingErrors(NamedTuple):
    def numbers(self, reading: Reading, observation: Any) -> Errors:
        return reading.errors


def helicopter_spaces() -> Spaces:
    """Leave twice the room that a flight needs, so that its last reading is not clipped."""
    observed = [(-2 * most, 2 * most) for most in MOST_MOTION] + [(-1.0, 1.0)] * 3
    return Spaces(TrackingErrors(), observed, STICK_RANGES)
