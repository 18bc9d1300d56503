"""Reads a play in the usual notation, and says which rule an illegal one breaks."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from trundle.robot.errors import InputError
from trundle.sim.games.backgammon.notation import (
    NAMES,
    dice_to_play,
    each_die,
    moved,
    ways,
    written,
)
from trundle.sim.games.backgammon.rules import (
    BAR,
    HOME,
    MOVER,
    OFF,
    OTHER,
    Board,
    can_move,
    rearmost,
)

Hop = tuple[int, int]  # From one place to another, by one die or several.


class DeadEnd(NamedTuple):
    """The least is the one that came nearest to what was typed."""

    hops_left: int
    pips_left: int
    reason: str


PLACES = {str(place): place for place in range(BAR + 1)} | {
    "bar": BAR,
    "b": BAR,
    "off": OFF,
    "o": OFF,
}
ROLL = re.compile(r"^\s*[1-6]-?[1-6]\s*:")  # Records put it first, as in 3-1: 8/5 6/5.
WORD = re.compile(r"(\w+(?:[/-]\w+)+)(?:\(([1-4])\))?")
EXAMPLES = "Write from/to, as in 24/18 13/11, 8/5(2), bar/22 or 6/off."


def parse_play(text: str, board: Board, dice: tuple[int, int], afterstates: Board) -> int:
    """Return the index of the afterstate that the text leads to, or raise `InputError`.

    Moves may come in any order. Where a checker has two ways to go, stars say whether it hits.
    """
    dead_ends: list[DeadEnd] = []
    ends = _followed(board, dice_to_play(dice), _hops(text, dice), dead_ends)
    if not (reached := {end.tobytes() for end in ends}):
        raise InputError(min(dead_ends).reason)
    plays = [n for n, after in enumerate(afterstates) if after.tobytes() in reached]
    if not plays:
        raise InputError(_unfinished(board, dice, afterstates))
    on_bar = int(board[OTHER, BAR]) + text.count("*")
    misfits = {n: abs(int(afterstates[n, OTHER, BAR]) - on_bar) for n in plays}
    meant = [n for n in plays if misfits[n] == min(misfits.values())]
    if len(meant) > 1:
        choices = " or ".join(written(board, dice, afterstates[meant]))
        raise InputError(f"There is more than one way to play that. Type {choices}.")
    return meant[0]


def _hops(text: str, dice: tuple[int, int]) -> list[Hop]:
    text = ROLL.sub("", text.lower().replace("*", ""))
    words = re.findall(r"[^\s,]+", re.sub(r"\s*([/(-])\s*", r"\1", text))
    hops: list[Hop] = []
    for word in words or [""]:
        if not (match := WORD.fullmatch(word)):
            raise InputError(f"{word!a} is not a move. {EXAMPLES}" if word else EXAMPLES)
        names = re.split("[/-]", match[1])
        for name in names:
            if name not in PLACES:
                raise InputError(f"There is no point {name!a}. Use 1 to 24, bar or off.")
        hops += list(pairwise(PLACES[name] for name in names)) * int(match[2] or 1)
    if any(target >= source for source, target in hops):
        raise InputError("Your checkers move down: from the bar to 24, on to 1, and then off.")
    if len(hops) > (most := len(dice_to_play(dice))):
        raise InputError(f"That is {len(hops)} moves, and this roll gives you {most}.")
    return hops


def _followed(
    board: Board, dice: tuple[int, ...], hops: list[Hop], dead_ends: list[DeadEnd]
) -> Iterator[Board]:
    """Yield each board that the hops can lead to. Note why each other way fails."""
    if not hops:
        yield board
    rear, pips_left = rearmost(board, MOVER), sum(source - target for source, target in hops)
    for index, (source, target) in enumerate(hops):
        others = hops[:index] + hops[index + 1 :]
        fitting = [(die, rest) for die, rest in each_die(dice) if _fits(source, target, die, rest)]
        if not fitting:
            dead_ends.append(DeadEnd(len(hops), pips_left, _misfit(source, target, dice)))
        for die, rest in fitting:
            if can_move(board, source, die, rear):
                onward = [(source - die, target)] if source - die > target else []
                yield from _followed(moved(board, source, die), rest, onward + others, dead_ends)
            else:
                dead_ends.append(DeadEnd(len(hops), pips_left, _obstacle(board, source, die, rear)))


def _fits(source: int, target: int, die: int, rest: tuple[int, ...]) -> bool:
    """Say whether a die, and perhaps some of the rest, can make up a hop."""
    totals = [die + sum(rest[:more]) for more in range(len(rest) + 1)]
    return totals[-1] >= source if target == OFF else source - target in totals


def _misfit(source: int, target: int, dice: tuple[int, ...]) -> str:
    hop = "/".join(NAMES.get(place, str(place)) for place in (source, target))
    left = " and ".join(map(str, dice)) or "no dice"
    return f"{hop} is a move of {source - target}, and you have {left} to play it with."


def _obstacle(board: Board, source: int, die: int, rear: int) -> str:
    if not board[MOVER, source]:
        return f"You have no checker to move from {'the bar' if source == BAR else source}."
    if rear == BAR != source:
        return "You must enter from the bar first, as in bar/22."
    if source > die:
        return f"Point {source - die} is blocked: your opponent has two or more checkers there."
    if rear > HOME:
        return "You cannot bear off until all your checkers are home, on points 1 to 6."
    return f"A {die} cannot bear off from {source} while you have a checker on {rear}."


def _unfinished(board: Board, dice: tuple[int, int], afterstates: Board) -> str:
    if dice[0] == dice[1]:
        rule = "A double is four moves, and you must make as many as you can"
    elif any(not left for _, left, _ in ways(board, dice_to_play(dice))):
        rule = "You must play both dice when you can"
    else:
        rule = "When only one die can be played, it must be the larger"
    return f"{rule}, as in {written(board, dice, afterstates[:1])[0]}."
