"""The competition's reward: minus the sum of the squared errors."""

from collections.abc import Callable
from typing import Any, NamedTuple

from trundle.controllers.contract import Problem, Recipe
from trundle.robot.helicopter.reading import MOST_MOTION, MOST_TILT, STICKS, Reading
from trundle.robot.kernel import part
from trundle.robot.settings import Settings

FLIGHT_STEPS = 6000
WORST_COST = sum(most**2 for most in (*MOST_MOTION, MOST_TILT))


@part
class Tracking(NamedTuple):
    """A crash pays the worst cost for the rest of the flight, so that it is never a way out."""

    def begin(self, reading: Reading) -> None:
        pass

    def judge(self, before: Reading, reading: Reading) -> tuple[float, bool]:
        if reading.crashed:
            return -WORST_COST * max(1, FLIGHT_STEPS - reading.steps), True
        cost = 0.0
        for error in reading.errors:
            cost += error * error
        return -cost, False

    def observe(self, reading: Reading) -> Reading:
        return reading


def _build(
    body: Settings, settings: Settings, plug_in: Callable[..., Any]
) -> tuple[Tracking, Problem]:
    return Tracking(), Problem(len(STICKS), 1, (), body)


TRACKING = Recipe(Settings, _build)
