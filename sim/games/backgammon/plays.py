"""Every legal play of a roll, each as the board that it leads to."""

import math
from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Ints, ScratchInts
from trundle.robot.kernel import large_kernel, part
from trundle.sim.games.backgammon.rules import (
    BAR,
    CHECKERS,
    MOVER,
    OFF,
    PLACES,
    Board,
    can_move,
    copy_board,
    move,
    rearmost,
    same_board,
)

# A double picks four checkers out of 15, with repeats. The tree also holds every shorter pick.
MOST_PLAYS = math.comb(CHECKERS + 3, 4)
MOST_NODES = math.comb(CHECKERS + 4, 4)

FIRST, END = range(2)


@part
class Plays(NamedTuple):
    """Grows a tree of boards, a die at a time, and keeps its deepest level.

    Any legal play can be made from the back forwards, so no checker is moved from behind the last
    one that was. That leaves no duplicates at all among the plays of a double.
    """

    boards: Board  # By node. The root comes first, then each level in turn.
    legal: Ints  # The span of nodes that are the legal plays.
    sources: ScratchInts  # Where each node's last checker came from.
    fingerprints: ScratchInts  # Equal for equal boards, and seldom otherwise.

    def find(self, board: Board, dice: tuple[int, int]) -> None:
        """List the plays. If no checker can move, the one play is the board as it is."""
        copy_board(board, self.boards[0])
        self.sources[0], self.fingerprints[0] = BAR, 0
        low, high = min(dice), max(dice)
        span = self.of_double(high) if high == low else self.of_two_dice(high, low)
        self.legal[FIRST], self.legal[END] = span

    def afterstates(self) -> Board:
        """Return the plays, in a view that the next `find` overwrites."""
        return self.boards[self.legal[FIRST] : self.legal[END]]

    def of_double(self, die: int) -> tuple[int, int]:
        first, end = 0, 1
        for _ in range(4):
            grown = _grow(self, first, end, die, end)
            if grown == end:
                break
            first, end = end, grown
        return first, end

    def of_two_dice(self, high: int, low: int) -> tuple[int, int]:
        """Both dice must be played if they can be, and failing that the larger."""
        high_end = _grow(self, 0, 1, high, 1)
        low_end = _grow(self, 0, 1, low, high_end)
        high_low_end = _grow(self, 1, high_end, low, low_end)
        low_high_end = _grow(self, high_end, low_end, high, high_low_end)
        if low_high_end > low_end:
            return low_end, self.drop_repeats(low_end, high_low_end, low_high_end)
        if high_end > 1:
            return 1, high_end
        return (1, low_end) if low_end > 1 else (0, 1)

    def drop_repeats(self, first: int, middle: int, end: int) -> int:
        """Drop the nodes from `middle` on that repeat one before it. Return the new end."""
        boards, fingerprints, kept = self.boards, self.fingerprints, middle
        for node in range(middle, end):
            for twin in range(first, middle):
                alike = fingerprints[twin] == fingerprints[node]
                if alike and same_board(boards[twin], boards[node]):
                    break
            else:
                copy_board(boards[node], boards[kept])
                kept += 1
        return kept


@large_kernel
def _grow(tree: Plays, first: int, end: int, die: int, child: int) -> int:
    """Play a die in every way from a span of nodes. Write from `child` on, and return the end."""
    for node in range(first, end):
        board = tree.boards[node]
        rear = rearmost(board, MOVER)
        for source in range(min(rear, int(tree.sources[node])), OFF, -1):
            if can_move(board, source, die, rear):
                copy_board(board, tree.boards[child])
                move(tree.boards[child], source, die)
                tree.sources[child] = source
                change = source**2 - max(source - die, OFF) ** 2
                tree.fingerprints[child] = tree.fingerprints[node] + change
                child += 1
    return child


def plays() -> Plays:
    sources, fingerprints = np.zeros((2, MOST_NODES), np.int64)
    return Plays(
        np.zeros((MOST_NODES, 2, PLACES), np.int8), np.zeros(2, np.int64), sources, fingerprints
    )
