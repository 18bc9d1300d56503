"""Tesauro's 198 inputs, as Sutton and Barto (1998) describe them, and the features beyond them.

Each side has four inputs for each point: whether it has at least one, two and three checkers
there, and half of the number above three. The bar counts n / 2, and the checkers borne off n / 15.
So each checker adds to exactly one input, and a play changes only a handful.
"""

from typing import NamedTuple

import numpy as np

from trundle.controllers.backgammon.features import (
    home_points,
    in_contact,
    pips,
    prime,
    shots,
)
from trundle.controllers.backgammon.task import BAR, CHECKERS, OFF, PLACES, Board
from trundle.controllers.learning.network import ScratchSingles
from trundle.robot.arrays import ScratchInts, constant
from trundle.robot.kernel import kernel, part

BAR_INPUTS, OFF_INPUTS, TURN_INPUTS, FEATURE_INPUTS = 192, 194, 196, 198  # Where each group begins.
FEATURES = 9
MOST_TERMS = 2 * CHECKERS + 1 + FEATURES
EMPTY = constant(np.zeros((2, PLACES)), np.int8)


@part
class Inputs(NamedTuple):
    """A sparse vector of inputs, as a list of terms. A term adds an amount to one input."""

    with_features: bool
    indices: ScratchInts
    amounts: ScratchSingles

    def of_checkers(self, board: Board, player: int) -> int:
        """List the 198 inputs, and return the number of terms."""
        return self.add(self.add_changes(EMPTY, board, 0), TURN_INPUTS + player, 1.0)

    def add_changes(self, before: Board, after: Board, terms: int) -> int:
        for side in range(2):
            for place in range(PLACES):
                was, now = int(before[side, place]), int(after[side, place])
                if was != now:
                    for below in range(min(was, now), max(was, now)):
                        index, amount = _term(side, place, below)
                        terms = self.add(terms, index, amount if now > was else -amount)
        return terms

    def add_features(self, board: Board, terms: int) -> int:
        if not self.with_features:
            return terms
        for side in range(2):
            first = FEATURE_INPUTS + 4 * side
            terms = self.add(terms, first, pips(board, side) / 100)
            terms = self.add(terms, first + 1, shots(board, side) / 18)
            terms = self.add(terms, first + 2, prime(board, side) / 6)
            terms = self.add(terms, first + 3, home_points(board, side) / 6)
        return self.add(terms, FEATURE_INPUTS + 8, 1.0 if in_contact(board) else 0.0)

    def add(self, terms: int, index: int, amount: float) -> int:
        self.indices[terms], self.amounts[terms] = index, amount
        return terms + 1


@kernel
def _term(side: int, place: int, below: int) -> tuple[int, float]:
    """Return the input that a checker adds to, and how much, if it has `below` others under it."""
    if place == BAR:
        return BAR_INPUTS + side, 1 / 2
    if place == OFF:
        return OFF_INPUTS + side, 1 / CHECKERS
    return 96 * side + 4 * (place - 1) + min(below, 3), 1.0 if below < 3 else 1 / 2


def inputs(with_features: bool) -> Inputs:
    return Inputs(with_features, np.zeros(MOST_TERMS, np.int64), np.zeros(MOST_TERMS, np.float32))
