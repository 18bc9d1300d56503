"""The board, the move of one checker, and what a finished game is worth.

A board counts checkers by side and place. Row 0 is the mover's, and row 1 the other side's. Each
side numbers the points from its own end, and moves down: from the bar (25) to off the board (0).
"""

import numpy as np
from numpy.typing import NDArray

from trundle.robot.arrays import constant
from trundle.robot.kernel import kernel

Board = NDArray[np.int8]

MOVER, OTHER = range(2)
OFF, BAR, PLACES = 0, 25, 26
HOME = 6  # The highest point of a home board.
CHECKERS = 15  # Of each side.
_OPENING_COUNTS = {24: 2, 13: 5, 8: 3, 6: 5}
OPENING = constant(2 * [[_OPENING_COUNTS.get(place, 0) for place in range(PLACES)]], np.int8)


@kernel
def opposite(point: int) -> int:
    """Return the other side's number for a point."""
    return BAR - point


@kernel
def rearmost(board: Board, side: int) -> int:
    place = BAR
    while place > OFF and not board[side, place]:
        place -= 1
    return place


@kernel
def can_move(board: Board, source: int, die: int, rear: int) -> bool:
    """Say whether the mover may play a die from `source`. `rear` is the mover's `rearmost`."""
    if not board[MOVER, source] or (rear == BAR and source != BAR):
        return False
    if source > die:
        return bool(board[OTHER, opposite(source - die)] < 2)
    return rear <= HOME and source in (die, rear)


@kernel
def move(board: Board, source: int, die: int) -> None:
    """Play a die that `can_move` allows. A blot where it lands goes to the bar."""
    target = max(source - die, OFF)
    board[MOVER, source] -= 1
    board[MOVER, target] += 1
    if target != OFF and board[OTHER, opposite(target)]:
        board[OTHER, opposite(target)] = 0
        board[OTHER, BAR] += 1


@kernel
def points_won(board: Board) -> int:
    """Return what the mover has won: 0 as yet, 1, 2 for a gammon, or 3 for a backgammon."""
    if board[MOVER, OFF] < CHECKERS:
        return 0
    if board[OTHER, OFF]:
        return 1
    return 3 if rearmost(board, OTHER) >= opposite(HOME) else 2


@kernel
def copy_board(source: Board, target: Board) -> None:
    for side in range(2):
        for place in range(PLACES):
            target[side, place] = source[side, place]


@kernel
def same_board(one: Board, another: Board) -> bool:
    differences = 0
    for side in range(2):
        for place in range(PLACES):
            differences += one[side, place] != another[side, place]
    return not differences
