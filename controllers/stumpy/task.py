"""Stumpy's task: its state is the arm's pose, and its reward is the wheel's travel."""

from collections.abc import Callable
from typing import Any, NamedTuple

from trundle.controllers.contract import Numbered, Problem, Recipe
from trundle.robot.kernel import part
from trundle.robot.settings import Settings
from trundle.robot.stumpy import Body, Move, Reading
from trundle.robot.stumpy.reading import Grid


@part
class StumpyTask(NamedTuple):
    """Pays in metres. A trial never fails."""

    grid: Grid

    def begin(self, reading: Reading) -> None:
        pass

    def judge(self, before: Numbered[Reading], reading: Reading) -> tuple[float, bool]:
        return reading.travel_m, False

    def observe(self, reading: Reading) -> Numbered[Reading]:
        return Numbered(reading, self.grid.number(reading.pose))


def _build(
    body: Body, settings: Settings, plug_in: Callable[..., Any]
) -> tuple[StumpyTask, Problem]:
    grid = body.grid()
    return StumpyTask(grid), Problem(len(Move), grid.poses(), (), body)


TASK = Recipe(Settings, _build)
