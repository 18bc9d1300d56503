"""What backgammon players look for in a position. Sets of points are the bits of an integer."""

from trundle.controllers.backgammon.task import BAR, HOME, OFF, PLACES, Board
from trundle.robot.kernel import kernel, large_kernel

POINTS = (1 << BAR) - 2  # 1 to 24.


@large_kernel
def pips(board: Board, side: int) -> int:
    """Return how far the side has yet to move."""
    total = 0
    for place in range(PLACES):
        total += place * int(board[side, place])
    return total


@large_kernel
def in_contact(board: Board) -> bool:
    """Say whether any checkers have yet to pass each other. If not, the game is a race."""
    rear = other_rear = OFF
    for place in range(PLACES):
        rear = place if board[0, place] else rear
        other_rear = place if board[1, place] else other_rear
    return rear + other_rear > BAR


@large_kernel
def home_points(board: Board, side: int) -> int:
    """Return how many points of its home board the side holds."""
    held = 0
    for point in range(1, HOME + 1):
        held += int(board[side, point] > 1)
    return held


@large_kernel
def prime(board: Board, side: int) -> int:
    """Return the length of the side's longest wall of held points."""
    longest = length = 0
    for point in range(1, BAR):
        length = length + 1 if board[side, point] > 1 else 0
        longest = max(longest, length)
    return longest


@large_kernel
def shots(board: Board, side: int) -> int:
    """Return how many of the other side's 36 rolls could hit one of this side's blots."""
    blots = held = attackers = 0  # In this side's numbers, where an attacker moves up from 0.
    for point in range(1, BAR):
        blots |= int(board[side, point] == 1) << point
        held |= int(board[side, point] > 1) << point
        attackers |= int(board[1 - side, BAR - point] > 0) << point
    free, waiting, rolls = POINTS & ~held, int(board[1 - side, BAR]), 0
    for high in range(1, 7):
        rolls += (_landings(attackers, waiting, free, high, high, 4) & blots) != 0
        for low in range(1, high):
            landings = _landings(attackers, waiting, free, high, low, 2)
            landings |= _landings(attackers, waiting, free, low, high, 2)
            rolls += 2 * ((landings & blots) != 0)
    return rolls


@kernel
def _landings(attackers: int, waiting: int, free: int, die: int, next_die: int, moves: int) -> int:
    """Return where checkers could land with the dice in this order. Those on the bar go first."""
    landings = 0
    for move in range(moves):
        landed = ((1 if move < waiting else attackers | landings) << die) & free
        if not landed:
            break
        landings |= landed
        die = next_die
    return landings
