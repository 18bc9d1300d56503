"""Every position of noughts and crosses, and what each move in it is worth. Noughts go first.

Squares are numbered from 0 in reading order. A position's number has them as its digits in base 3.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Floats, Ints, constant

SQUARES = 9
EMPTY, NOUGHT, CROSS = range(3)
MARKS = " OX"
UNDECIDED, DRAWN = 0, 3  # With NOUGHT and CROSS for a win, the results of a game.
LINES = (0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)
PLACE_VALUES = 3 ** np.arange(SQUARES, dtype=np.int64)


class Positions(NamedTuple):
    """Each array is by position."""

    boards: Ints
    movers: Ints  # EMPTY if the game is over, or no game comes to that position.
    results: Ints


@cache
def positions() -> Positions:
    boards = np.arange(3**SQUARES)[:, None] // PLACE_VALUES % 3
    results = np.where(boards.all(axis=1), DRAWN, UNDECIDED)
    for mark in (NOUGHT, CROSS):
        results[(boards == mark)[:, LINES].all(axis=2).any(axis=1)] = mark
    lead = (boards == NOUGHT).sum(axis=1) - (boards == CROSS).sum(axis=1)
    movers = np.select([results != UNDECIDED, lead == 0, lead == 1], [EMPTY, NOUGHT, CROSS], EMPTY)
    return Positions(*(constant(table, np.int64) for table in (boards, movers, results)))


@cache
def minimax() -> Floats:
    """Return what each move is worth with best play: 1, 0 or -1, and -inf on a taken square."""
    boards, movers, results = positions()
    moves = np.full(boards.shape, -np.inf)
    worths = np.where(results == DRAWN, 0.0, -1.0)  # To whoever would move next.
    marks = np.count_nonzero(boards, axis=1)
    for made in reversed(range(SQUARES)):
        layer = np.flatnonzero((marks == made) & (movers != EMPTY))
        free = boards[layer] == EMPTY
        after = layer[:, None] + free * movers[layer, None] * PLACE_VALUES
        moves[layer] = np.where(free, -worths[after], -np.inf)
        worths[layer] = moves[layer].max(axis=1)
    return constant(moves)
