"""What a backgammon player is shown, and what it is paid."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from trundle.controllers.contract import Problem
from trundle.robot.kernel import part
from trundle.robot.settings import Settings

# Checkers by side and place. Each side numbers the points from its own end, and moves down.
Board = NDArray[np.int8]
OWN, OTHER = range(2)
OFF, HOME, BAR, PLACES = 0, 6, 25, 26
CHECKERS = 15


class Turn(Protocol):
    """The game as the player whose turn it is sees it. Once it is over, that is the winner."""

    @property
    def player(self) -> int:
        """0 for White, 1 for Black."""

    @property
    def board(self) -> Board: ...

    @property
    def afterstates(self) -> Board:
        """The board after each legal play. An action is an index into these."""

    @property
    def points(self) -> int:
        """What the player has won: 0 until it is over."""


@part
class BackgammonTask(NamedTuple):
    """Pays the player who took the step that game's points, when it ends, and nothing before."""

    def begin(self, reading: Turn) -> None:
        pass

    def judge(self, before: Turn, reading: Turn) -> tuple[float, bool]:
        points = reading.points if reading.player == before.player else -reading.points
        return float(points), points != 0

    def observe(self, reading: Turn) -> Turn:
        return reading


def backgammon_task(
    most_plays: int, body: Settings, settings: Settings, plug_in: Callable[..., Any]
) -> tuple[BackgammonTask, Problem]:
    return BackgammonTask(), Problem(most_plays, 1, (), body)  # Far too many states to number.
