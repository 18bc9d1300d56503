"""What a player of noughts and crosses is shown, and what it is paid."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from trundle.controllers.contract import Problem, Recipe
from trundle.robot.arrays import Ints
from trundle.robot.kernel import part
from trundle.robot.settings import Settings

SQUARES = 9
RESIGN = SQUARES  # The one action that is no square.
POSITIONS = 3**SQUARES
UNDECIDED, DRAWN = 0, 3


class Turn(Protocol):
    state: int  # The board, as the digits of a number in base 3.
    board: Ints  # In reading order: 0 for empty, 1 for a nought and 2 for a cross.
    player: int  # The mark of whoever is to move.
    result: int  # UNDECIDED, the winner's mark, or DRAWN.


@part
class NoughtsTask(NamedTuple):
    """Pays the player who took the last step 1 for a win and -1 for a loss."""

    def begin(self, reading: Turn) -> None:
        pass

    def judge(self, before: Turn, reading: Turn) -> tuple[float, bool]:
        if reading.result == UNDECIDED or reading.result == DRAWN:
            return 0.0, reading.result == DRAWN
        return (1.0 if reading.result == before.player else -1.0), True

    def observe(self, reading: Turn) -> Turn:
        return reading


def _build(
    body: Settings, settings: Settings, plug_in: Callable[..., Any]
) -> tuple[NoughtsTask, Problem]:
    return NoughtsTask(), Problem(RESIGN + 1, POSITIONS, (), body)


TASK = Recipe(Settings, _build)
