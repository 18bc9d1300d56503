"""Backgammon's 54 numbers: White's 26 places, Black's, and the two dice."""

from typing import Any, NamedTuple

import numpy as np

from trundle.launch.rigs.spaces import Game, Spaces
from trundle.robot.arrays import Floats
from trundle.robot.kernel import part
from trundle.sim.games.backgammon.game import Reading
from trundle.sim.games.backgammon.plays import MOST_PLAYS
from trundle.sim.games.backgammon.rules import CHECKERS, PLACES


@part
class BoardAndDice(NamedTuple):
    def numbers(self, reading: Reading, observation: Any) -> Floats:
        numbers = np.empty(2 * PLACES + 2)
        for colour in range(2):
            for place in range(PLACES):
                numbers[colour * PLACES + place] = reading.board[colour ^ reading.player, place]
        numbers[-2], numbers[-1] = reading.dice
        return numbers


def backgammon_spaces() -> Spaces:
    """An illegal move loses a backgammon, so that it is never a way out of one."""
    game = Game(
        moves=MOST_PLAYS,
        legal=lambda reading: range(len(reading.afterstates)),
        # A list, because a vector environment would stack arrays, and these differ in length.
        info=lambda reading: {"afterstates": list(reading.afterstates.copy())},
        forfeit=-3.0,
    )
    return Spaces(BoardAndDice(), [(0, CHECKERS)] * 2 * PLACES + [(0, 6)] * 2, game=game)
