"""A game of backgammon as a world: for a player of both sides, or against an opponent."""

from typing import Any, NamedTuple

import numpy as np

from trundle.robot.arrays import Ints
from trundle.robot.errors import InputError
from trundle.robot.kernel import part
from trundle.sim.games.backgammon.plays import Plays, plays
from trundle.sim.games.backgammon.rules import (
    MOVER,
    OPENING,
    OTHER,
    PLACES,
    Board,
    copy_board,
    points_won,
)

WHITE, BLACK = range(2)
COLOURS = ("White", "Black")
NO_PLAY = -1

PLAYER, FIRST_DIE, SECOND_DIE, ACTION = range(4)


class Reading(NamedTuple):
    """The game as the player whose turn it is sees it. Once it is over, that is the winner."""

    player: int
    board: Board
    dice: tuple[int, int]  # Zeros once it is over.
    afterstates: Board  # The board after each legal play. An action is an index into these.
    points: int  # What the player has won: 0 until it is over.
    action: int  # The play that the last step made.

    def __str__(self) -> str:
        if self.points:
            return f"{COLOURS[self.player]} wins {self.points}"
        return f"{COLOURS[self.player]} to play {self.roll()}"

    def roll(self) -> str:
        return f"{max(self.dice)}-{min(self.dice)}"


@part
class Game(NamedTuple):
    """Each step is one player's turn, so a controller in this world plays itself."""

    board: Board  # From the side of the player whose turn it is.
    turn: Ints
    plays: Plays
    rng: np.random.Generator

    def reset(self) -> Reading:
        """Each player rolls one die. The higher begins, and plays the two."""
        white = black = 0
        while white == black:
            white, black = self.die(), self.die()
        copy_board(OPENING, self.board)
        self.turn[PLAYER], self.turn[ACTION] = WHITE if white > black else BLACK, NO_PLAY
        self.offer(white, black)
        return self.read()

    def step(self, action: int) -> Reading:
        self.play(action)
        self.turn[ACTION] = action
        return self.read()

    def read(self) -> Reading:
        return Reading(
            int(self.turn[PLAYER]),
            self.board.copy(),
            (int(self.turn[FIRST_DIE]), int(self.turn[SECOND_DIE])),
            self.plays.afterstates().copy(),
            points_won(self.board),
            int(self.turn[ACTION]),
        )

    def measures(self) -> tuple[float, float, float]:
        """Return whether White has won, White's points, and whether a side was gammoned."""
        points = points_won(self.board) * (1 if self.turn[PLAYER] == WHITE else -1)
        return 1.0 * (points > 0), float(points), 1.0 * (abs(points) > 1)

    def play(self, action: int) -> None:
        """Make a play. Unless it wins, turn the board round and roll for the other player."""
        afterstates = self.plays.afterstates()
        if not 0 <= action < len(afterstates):
            raise InputError("that is not a legal play. Give an index into the afterstates.")
        board, first_die, second_die = self.board, 0, 0
        copy_board(afterstates[action], board)
        if not points_won(board):
            for place in range(PLACES):
                board[MOVER, place], board[OTHER, place] = board[OTHER, place], board[MOVER, place]
            self.turn[PLAYER] = 1 - self.turn[PLAYER]
            first_die, second_die = self.die(), self.die()
        self.offer(first_die, second_die)

    def offer(self, first_die: int, second_die: int) -> None:
        self.turn[FIRST_DIE], self.turn[SECOND_DIE] = first_die, second_die
        self.plays.find(self.board, (first_die, second_die))

    def die(self) -> int:
        return 1 + int(6 * self.rng.random())


@part
class Contest(NamedTuple):
    """The controller is White. Each step is its turn, and then the opponent replies."""

    game: Game
    opponent: Any  # A controller, which never learns here.

    def reset(self) -> Reading:
        return self.after_reply(self.game.reset())

    def step(self, action: int) -> Reading:
        return self.after_reply(self.game.step(action))

    def read(self) -> Reading:
        return self.game.read()

    def measures(self) -> tuple[float, float, float]:
        return self.game.measures()

    def after_reply(self, reading: Reading) -> Reading:
        if reading.player == BLACK and not reading.points:
            self.game.play(self.opponent.act(reading, False))
        return self.read()


def game(rng: np.random.Generator) -> Game:
    return Game(OPENING.copy(), np.zeros(4, np.int64), plays(), rng)
