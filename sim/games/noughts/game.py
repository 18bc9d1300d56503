"""Noughts and crosses as a world: for a player of both sides, or against an opponent."""

from typing import Any, NamedTuple

import numpy as np

from trundle.robot.arrays import Ints
from trundle.robot.kernel import part
from trundle.sim.games.noughts.rules import (
    CROSS,
    DRAWN,
    EMPTY,
    MARKS,
    NOUGHT,
    SQUARES,
    UNDECIDED,
    Positions,
    positions,
)

NO_MOVE, RESIGN = -1, SQUARES

POSITION, RESIGNED, ACTION = range(3)


class Reading(NamedTuple):
    state: int  # The position's number.
    board: Ints
    player: int  # Whose turn it is: NOUGHT or CROSS, or EMPTY once it is over.
    result: int
    action: int  # Of the last step: a square, or RESIGN.

    def __str__(self) -> str:
        if self.result == UNDECIDED:
            return f"{MARKS[self.player]} to play"
        return "a draw" if self.result == DRAWN else f"{MARKS[self.result]} wins"


@part
class Game(NamedTuple):
    """Each step is one move, so a controller in this world plays itself."""

    turn: Ints
    positions: Positions

    def reset(self) -> Reading:
        self.turn[POSITION], self.turn[RESIGNED], self.turn[ACTION] = 0, EMPTY, NO_MOVE
        return self.read()

    def step(self, action: int) -> Reading:
        self.play(action)
        self.turn[ACTION] = action
        return self.read()

    def read(self) -> Reading:
        position, result = int(self.turn[POSITION]), self.result()
        player = int(self.positions.movers[position]) if result == UNDECIDED else EMPTY
        board = self.positions.boards[position].copy()
        return Reading(position, board, player, result, int(self.turn[ACTION]))

    def measures(self) -> tuple[float, float, float, float]:
        """Return whether noughts have won or drawn, have won, have lost, and have resigned."""
        result, resigned = self.result(), int(self.turn[RESIGNED]) == NOUGHT
        won, drawn, lost = result == NOUGHT, result == DRAWN, result == CROSS
        return 1.0 * (won or drawn), 1.0 * won, 1.0 * lost, 1.0 * resigned

    def result(self) -> int:
        if self.turn[RESIGNED] != EMPTY:
            return NOUGHT + CROSS - int(self.turn[RESIGNED])
        return int(self.positions.results[self.turn[POSITION]])

    def play(self, square: int) -> None:
        """Mark an empty square. Any other move resigns."""
        position = self.turn[POSITION]
        player = self.positions.movers[position]
        if 0 <= square < SQUARES and self.positions.boards[position, square] == EMPTY:
            self.turn[POSITION] += player * 3**square
        else:
            self.turn[RESIGNED] = player


@part
class Contest(NamedTuple):
    """The controller plays noughts. Each step is its move, and then the opponent replies."""

    game: Game
    opponent: Any  # A controller, which never learns here.

    def reset(self) -> Reading:
        return self.game.reset()

    def step(self, action: int) -> Reading:
        reading = self.game.step(action)
        if reading.player == CROSS:
            self.game.play(self.opponent.act(reading, False))
        return self.read()

    def read(self) -> Reading:
        return self.game.read()

    def measures(self) -> tuple[float, float, float, float]:
        return self.game.measures()


def game() -> Game:
    return Game(np.zeros(3, np.int64), positions())
