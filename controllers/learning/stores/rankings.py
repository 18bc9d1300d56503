"""The nearest examples to each state met lately, kept so that no search is done twice."""

from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Floats, Ints, Scratch, ScratchInts
from trundle.robot.kernel import large_kernel, part

ROWS = 32_749  # A prime, which scatters the states.
MOST_STATES = 24_000  # About twice as many as the pusher replays. Then all are forgotten.
SPARE_ROW, NO_STATE = ROWS, -1


@part
class Rankings(NamedTuple):
    """Examples never move, so a state that comes again is compared only with the newer ones.

    This is a hash table with linear probing. It is never saved: losing it costs only time.
    """

    states: ScratchInts  # Whose each row is.
    taken: ScratchInts  # How many rows have a state.
    compared: ScratchInts  # How many examples each row has been offered.
    nearest: ScratchInts  # By row and rank.
    squares: Scratch  # Of their distances. Infinite where a row is not yet full.

    def row_of(self, state: int) -> int:
        if self.taken[0] == MOST_STATES:
            self.forget()
        row = state % ROWS
        while self.states[row] != state and self.states[row] != NO_STATE:
            row = (row + 1) % ROWS
        if self.states[row] == NO_STATE:
            self.states[row] = state
            self.taken[0] += 1
            self.clear(row)
        return row

    def spare_row(self) -> int:
        """Return an empty row, for a ranking that is not to be kept."""
        self.clear(SPARE_ROW)
        return SPARE_ROW

    def offer(self, row: int, squares: Floats) -> None:
        """Rank the next examples, given their squared distances."""
        _insert(self.nearest[row], self.squares[row], self.compared[row], squares)
        self.compared[row] += len(squares)

    def clear(self, row: int) -> None:
        self.compared[row] = 0
        self.squares[row].fill(np.inf)

    def forget(self) -> None:
        self.states.fill(NO_STATE)
        self.taken[0] = 0


def rankings(neighbours: int) -> Rankings:
    return Rankings(
        states=np.full(ROWS, NO_STATE, np.int64),
        taken=np.zeros(1, np.int64),
        compared=np.zeros(ROWS + 1, np.int64),
        nearest=np.zeros((ROWS + 1, neighbours), np.int64),
        squares=np.zeros((ROWS + 1, neighbours)),
    )


@large_kernel
def _insert(nearest: Ints, least: Floats, first: int, squares: Floats) -> None:
    """Sort examples from `first` on into a ranking. Of two equally near, the older comes first."""
    furthest = least[-1]
    for later in range(len(squares)):
        square = squares[later]
        if square < furthest:
            rank = len(least) - 1
            while rank > 0 and least[rank - 1] > square:
                nearest[rank], least[rank] = nearest[rank - 1], least[rank - 1]
                rank -= 1
            nearest[rank], least[rank] = first + later, square
            furthest = least[-1]
