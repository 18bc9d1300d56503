"""The box-pusher's ten numbers: eight ranges from left to right, BUMP and STUCK."""

from typing import Any, NamedTuple

from trundle.launch.rigs.spaces import Spaces
from trundle.robot.kernel import part
from trundle.robot.pusher import Body, Reading
from trundle.robot.pusher.reading import SONARS


@part
class Senses(NamedTuple):
    def numbers(self, reading: Reading, observation: Any) -> tuple[float, ...]:
        return (*reading.ranges_m, 1.0 * reading.bump, 1.0 * reading.stuck)


def pusher_spaces(body: Body) -> Spaces:
    """No echo is clipped to the sonars' reach."""
    return Spaces(Senses(), [(0.0, body.sonar_max_m)] * SONARS + [(0.0, 1.0)] * 2)
