"""Writes plays in the usual notation, such as `bar/22 13/7*(2)` or `24/18*/13`."""

from collections.abc import Callable, Iterator
from itertools import groupby

from trundle.sim.games.backgammon.rules import (
    BAR,
    MOVER,
    OFF,
    OTHER,
    Board,
    can_move,
    move,
    rearmost,
)

Move = tuple[int, int, bool]  # The source, the target, and whether it hits.
NAMES = {BAR: "bar", OFF: "off"}


def dice_to_play(dice: tuple[int, int]) -> tuple[int, ...]:
    return 2 * dice if dice[0] == dice[1] else (max(dice), min(dice))


def each_die(dice: tuple[int, ...]) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Yield each different die, with the dice that would be left."""
    for die in dict.fromkeys(dice):
        index = dice.index(die)
        yield die, dice[:index] + dice[index + 1 :]


def moved(board: Board, source: int, die: int) -> Board:
    after = board.copy()
    move(after, source, die)
    return after


def written(
    board: Board, dice: tuple[int, int], afterstates: Board, number: Callable[[int], int] = int
) -> list[str]:
    """Return each play's notation, which is empty if nothing moves. `number` renumbers points."""
    moves_to = {after.tobytes(): moves for after, _, moves in ways(board, dice_to_play(dice))}
    return [_joined(moves_to[after.tobytes()], number) for after in afterstates]


def ways(
    board: Board, dice: tuple[int, ...], highest: int = BAR
) -> Iterator[tuple[Board, tuple[int, ...], list[Move]]]:
    """Yield each board that some or all of the dice reach, with the dice left and the moves."""
    yield board, dice, []
    rear = rearmost(board, MOVER)
    for die, rest in each_die(dice):
        for source in range(highest, OFF, -1):
            if can_move(board, source, die, rear):
                after = moved(board, source, die)
                first = source, max(source - die, OFF), bool(after[OTHER, BAR] > board[OTHER, BAR])
                for end, left, moves in ways(after, rest, source):
                    yield end, left, [first, *moves]


def _joined(moves: list[Move], number: Callable[[int], int]) -> str:
    """Follow each checker to its end, naming only the stops where it hits. Count repeats."""
    hits = {target for _, target, hit in moves if hit}
    paths: list[list[int]] = []
    for source, target, _ in moves:
        path = next((path for path in paths if path[-1] == source), None)
        if path is None:
            paths.append([source, target])
        elif source in hits:
            path.append(target)
        else:
            path[-1] = target
    words = []
    for path, same in groupby(sorted(paths, reverse=True)):
        names = {place: NAMES.get(place) or str(number(place)) for place in path}
        stops = [f"{names[place]}*" if place in hits else names[place] for place in path[1:]]
        hits -= set(path[1:])
        word, count = "/".join([names[path[0]], *stops]), len(list(same))
        words.append(f"{word}({count})" if count > 1 else word)
    return " ".join(words)
