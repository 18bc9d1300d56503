"""The nine squares of noughts and crosses: 0 for empty, 1 for a nought and 2 for a cross."""

from typing import Any, NamedTuple

from trundle.launch.rigs.spaces import Game, Spaces
from trundle.robot.arrays import Ints
from trundle.robot.kernel import part
from trundle.sim.games.noughts.game import Reading
from trundle.sim.games.noughts.rules import CROSS, EMPTY, SQUARES


@part
class Squares(NamedTuple):
    def numbers(self, reading: Reading, observation: Any) -> Ints:
        return reading.board


def _empty_squares(reading: Reading) -> list[int]:
    return [square for square, mark in enumerate(reading.board.tolist()) if mark == EMPTY]


def menace_spaces() -> Spaces:
    game = Game(SQUARES, legal=_empty_squares)
    return Spaces(Squares(), [(EMPTY, CROSS)] * SQUARES, game=game)
