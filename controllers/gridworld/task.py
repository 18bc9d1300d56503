"""The grid world's task: its state is the cell, and its reward is the world's own."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from trundle.controllers.contract import Numbered, Problem
from trundle.robot.kernel import part
from trundle.robot.settings import Settings

MOVES = 4


class Reading(Protocol):
    cell: int
    reward: float
    left: bool  # By an exit.


@part
class GridTask(NamedTuple):
    def begin(self, reading: Reading) -> None:
        pass

    def judge(self, before: Numbered[Reading], reading: Reading) -> tuple[float, bool]:
        return reading.reward, reading.left

    def observe(self, reading: Reading) -> Numbered[Reading]:
        return Numbered(reading, reading.cell)


def grid_task(
    cells: int, body: Settings, settings: Settings, plug_in: Callable[..., Any]
) -> tuple[GridTask, Problem]:
    return GridTask(), Problem(MOVES, cells, (), body)
