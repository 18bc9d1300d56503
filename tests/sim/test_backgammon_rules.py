"""The rules against a naive second implementation, GNU Backgammon's counts and the rule book."""

import re
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trundle.robot.errors import InputError
from trundle.sim.games.backgammon.game import BLACK, WHITE, game
from trundle.sim.games.backgammon.notation import written
from trundle.sim.games.backgammon.parsing import parse_play
from trundle.sim.games.backgammon.plays import plays
from trundle.sim.games.backgammon.rules import OPENING, points_won

TREE = plays()
rolls = st.tuples(st.integers(1, 6), st.integers(1, 6))


def board_of(own, other=()):
    """Each side's places, in its own numbers. The rest of its checkers are off."""
    sides = [[*places, *(15 - len(places)) * [0]] for places in (own, other)]
    return np.array([np.bincount(side, minlength=26) for side in sides], np.int8)


def legal(board, dice):
    TREE.find(board, dice)
    return TREE.afterstates().copy()


@st.composite
def boards(draw):
    rear = draw(st.sampled_from([3, 6, 8, 24, 25]))
    own = draw(st.lists(st.integers(1, rear), min_size=1, max_size=6))
    free = [point for point in range(1, 25) if 25 - point not in own]
    other = draw(st.lists(st.sampled_from(free), min_size=4, max_size=9, unique=True))
    return board_of(own, other + other[: draw(st.integers(0, 6))])


def naive_plays(board, dice):
    """Try every checker with every die in every order, on lists of checkers."""

    def ends(own, other, dice, used):
        yield used, own, other
        for index, source in enumerate(own if dice else []):
            target = source - dice[0]
            if 25 in own and source != 25:
                continue
            if target <= 0 and (max(own) > 6 or (target < 0 and source < max(own))):
                continue
            if target > 0 and other.count(25 - target) > 1:
                continue
            moved = own[:index] + own[index + 1 :] + [target] * (target > 0)
            hit = [25 if target > 0 and place == 25 - target else place for place in other]
            yield from ends(moved, hit, dice[1:], used + dice[:1])

    own, other = (np.repeat(range(1, 26), side[1:]).tolist() for side in board)
    orders = [2 * dice] if dice[0] == dice[1] else [dice, dice[::-1]]
    found = [end for order in orders for end in ends(own, other, order, ())]
    most = max((len(used), sum(used)) for used, _, _ in found)
    kept = {(*sorted(o), 0, *sorted(t)) for used, o, t in found if (len(used), sum(used)) == most}
    return sorted(board_of(k[: k.index(0)], k[k.index(0) + 1 :]).tobytes() for k in kept)


@settings(max_examples=100)
@given(boards(), rolls)
def test_each_legal_play_is_listed_once_and_reads_back_from_its_notation(board, dice):
    afterstates = legal(board, dice)
    assert sorted(after.tobytes() for after in afterstates) == naive_plays(board, dice)
    for index, text in list(enumerate(written(board, dice, afterstates)))[::5]:
        assert not text or parse_play(text, board, dice, afterstates) == index


def test_the_opening_has_as_many_plays_as_gnubg_lists():
    counts = [[len(legal(OPENING, (a, b))) for b in range(1, a + 1)] for a in range(1, 7)]
    assert counts == [
        [42],
        [15, 75],
        [16, 17, 73],
        [14, 18, 17, 52],
        [8, 8, 9, 9, 4],
        [10, 14, 14, 14, 7, 11],
    ]


def test_the_tree_holds_the_plays_of_fifteen_scattered_checkers():
    scattered = [24, 22, 21, 19, 18, 16, 15, 13, 12, 10, 9, 7, 6, 4, 3]
    afterstates = legal(board_of(scattered, [24]), (1, 1))
    assert len({after.tobytes() for after in afterstates}) == len(afterstates) > 1500


@pytest.mark.parametrize(
    ("own", "other", "dice", "expected"),
    [
        ([24], [12, 12], (5, 6), ["24/18"]),  # Either die but not both: the larger.
        ([24], [7, 7, 12, 12], (5, 6), ["24/19"]),
        ([25, 8], [1, 1, 2, 2], (1, 2), [""]),  # No entry, so nothing else moves.
        ([25, 25, 8], [1, 1, 2], (1, 2), ["bar/23*"]),
        ([8, 2], [1], (6, 5), ["8/2 2/off", "8/off"]),
        ([6, 1], [24, 24], (5, 5), [""]),  # A 5 is no use to the 1 while the 6 is there.
        ([13, 13], [18, 24, 24], (6, 6), ["13/7*(2)"]),
    ],
)
def test_forced_plays(own, other, dice, expected):
    board = board_of(own, other)
    afterstates = legal(board, dice)
    chosen = {parse_play(text, board, dice, afterstates) if text else 0 for text in expected}
    assert chosen == set(range(len(afterstates)))
    assert set(written(board, dice, afterstates)) <= set(expected)


@pytest.mark.parametrize(
    ("other", "points"),
    [([25], 1), (15 * [18], 2), ([19, *14 * [6]], 3), ([25, *14 * [6]], 3)],
)
def test_gammons_and_backgammons(other, points):
    assert points_won(board_of([], other)) == points
    assert points_won(board_of([1], other)) == 0


def test_either_side_may_begin_but_never_with_a_double():
    world = game(np.random.default_rng(0))
    starts = [world.reset() for _ in range(40)]
    assert {start.player for start in starts} == {WHITE, BLACK}
    assert {die for start in starts for die in start.dice} == {1, 2, 3, 4, 5, 6}
    assert all(start.dice[0] != start.dice[1] for start in starts)


def test_a_step_turns_the_board_round_and_leaves_the_last_reading_alone():
    world = game(np.random.default_rng(0))
    before = world.reset()
    after = world.step(2)
    assert after.player != before.player
    assert np.array_equal(after.board[::-1], before.afterstates[2])
    assert np.array_equal(before.board, OPENING)
    for action in (-1, len(after.afterstates)):
        with pytest.raises(InputError, match="not a legal play"):
            world.step(action)


def typed(text, own, other, dice):
    board = board_of(own, other)
    afterstates = legal(board, dice)
    return written(board, dice, afterstates)[parse_play(text, board, dice, afterstates)]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("13/7", "13/7"),
        ("13/7*", "13/9*/7"),
        ("9/7 13/9", "13/9*/7"),
        ("4-2: 13 / 11, 6-2", "13/11 6/2"),
        ("13/11/7", "13/7"),
    ],
)
def test_plays_as_people_type_them(text, meant):
    assert typed(text, [13, 6], [16], (4, 2)) == meant


@pytest.mark.parametrize(
    ("text", "own", "other", "dice", "saying"),
    [
        ("13/9 13/11", [13, 6], [1], (4, 2), "no checker to move from"),
        ("13/9 6/4", [13, 6], [16, 16], (4, 2), "Point 9 is blocked"),
        ("13/7", [13, 25], [1], (4, 2), "enter from the bar first"),
        ("13/10 6/4", [13, 6], [1], (4, 2), "13/10 is a move of 3"),
        ("4/OFF 13/11", [13, 4], [1], (4, 2), "until all your checkers are home"),
        ("2/off 6/5", [6, 2], [1], (4, 1), "A 4 cannot bear off from 2"),
        ("13/9", [13, 6], [1], (4, 2), "both dice"),
        ("24/19", [24], [12, 12], (5, 6), "the larger"),
        ("13/11(2)", [13, 13], [1], (2, 2), "four moves"),
        ("13/11(3)", [13], [1], (4, 2), "this roll gives you 2"),
        ("9/13", [9], [1], (4, 2), "move down"),
        ("26/22", [9], [1], (4, 2), "no point '26'"),
        ("13/7", [13], [14, 16], (4, 2), "13/9*/7 or 13/11*/7"),
    ],
)
def test_an_illegal_play_is_told_which_rule_it_breaks(text, own, other, dice, saying):
    with pytest.raises(InputError, match=re.escape(saying)):
        typed(text, own, other, dice)


@given(st.lists(st.sampled_from(["24", "18", "13", "7", "bar", "off", *"///-*(), :²٣\0"])))
def test_any_text_is_a_legal_play_or_is_refused(pieces):
    text = "".join(pieces)
    afterstates = legal(OPENING, (6, 5))
    with suppress(InputError):
        assert 0 <= parse_play(text, OPENING, (6, 5), afterstates) < len(afterstates)
