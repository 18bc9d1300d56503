"""Grids as typed, their exact values against published ones and linear algebra, and the walk."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from trundle.robot import InputError
from trundle.sim.games.gridworld import solution
from trundle.sim.games.gridworld.grid import Move
from trundle.sim.games.gridworld.model import walk
from trundle.sim.games.gridworld.settings import GridSettings
from trundle.sim.games.gridworld.solution import solve


def test_the_four_by_three_world_has_the_textbooks_values_and_policy():
    utilities, best_moves = solve(GridSettings())
    published = [0.812, 0.868, 0.918, 1, 0.762, 0.660, -1, 0.705, 0.655, 0.611, 0.388]
    assert utilities.round(3).tolist() == published
    floor = best_moves[~GridSettings().cells().exits]
    assert "".join("URDL"[move] for move in floor.nonzero()[1]) == "RRRUUULLL"


def test_with_a_discount_it_has_the_values_that_aima_python_tests_for():
    assert solve(GridSettings(gamma=0.9)).utilities[[7, 2]] == pytest.approx(
        [0.2954, 0.7954], abs=0.0015
    )


@settings(max_examples=10)
@given(
    cells=st.permutations([".", ".", ".", "#", "+1", "-3"]),
    slip=st.sampled_from([0, 0.2, 1]),
    step_reward=st.sampled_from([-0.5, 0, 0.2]),
    gamma=st.sampled_from([0, 0.5, 0.9]),
)
def test_value_iteration_finds_the_best_of_all_policies(cells, slip, step_reward, gamma):
    rows = [cells[:3], cells[3:]]
    places = [(r, c) for r in range(2) for c in range(3) if rows[r][c] != "#"]
    floor = [n for n, (r, c) in enumerate(places) if rows[r][c] == "."]
    rewards = [step_reward if rows[r][c] == "." else float(rows[r][c]) for r, c in places]
    best = np.full(5, -np.inf)
    for policy in product([(0, 1), (1, 0), (0, -1), (-1, 0)], repeat=3):
        goes = np.zeros((5, 5))
        for n, (a, b) in zip(floor, policy, strict=True):
            for chance, way in ((1 - slip, (a, b)), (slip / 2, (b, a)), (slip / 2, (-b, -a))):
                to = places[n][0] + way[0], places[n][1] + way[1]
                goes[n, places.index(to) if to in places else n] += chance
        best = np.maximum(best, np.linalg.solve(np.eye(5) - gamma * goes, rewards))
    text = "\n".join(map(" ".join, rows))
    world = GridSettings(grid=text, slip=slip, step_reward=step_reward, gamma=gamma)
    assert solve(world).utilities == pytest.approx(best, abs=1e-8)


@pytest.mark.parametrize(
    ("grid", "expected"),
    [
        (". . -1", [0, 0, -1]),  # It stays for ever, at no cost.
        ("# -1 #\n-1 . -1\n# -1 #", [-1] * 5),  # It cannot.
    ],
)
def test_free_steps_without_a_discount(grid, expected):
    assert solve(GridSettings(grid=grid, step_reward=0)).utilities == pytest.approx(expected)


def test_values_that_do_not_settle_are_refused(monkeypatch):
    monkeypatch.setattr(solution, "MOST_SWEEPS", 50)
    with pytest.raises(InputError, match=r"not settled.*Lower world\.gamma"):
        solve(GridSettings(slip=0.001, step_reward=-1e-9))


@pytest.mark.parametrize(
    "typed",
    [
        "\r\n\t.\t.\t.\t1\r\n\t.\t#\t.\t-1\r\n\ts\t.\t.\t.\r\n\t",
        "    . . . +1.0\n\n      .   # . \N{MINUS SIGN}1\n S . . .",
        "...+\n.#.-\nS...",
        "...+1\n.#.-1\ns...",
        "...+ / .#.- / S.../",
        ". . . 1e0\n. # . -1\nS\N{NO-BREAK SPACE}. . .",
    ],
)
def test_a_grid_as_people_type_it_is_the_clean_one(typed):
    assert GridSettings(grid=typed) == GridSettings(grid=". . . +1\n. # . -1\nS . . .")


@settings(max_examples=30)
@given(st.text(".#Ss+-015e, \t\r\nx", max_size=20))
def test_any_text_is_refused_or_reads_back_the_same(text):
    try:
        world = GridSettings(grid=text, gamma=0.5)
    except ValidationError:
        return
    assert GridSettings(**world.as_table()) == world


@pytest.mark.parametrize(
    ("world", "saying"),
    [
        ({"grid": "\n. . 1\n\n. ."}, "ragged: line 3 has 2 cells, and line 1 has 3"),
        ({"grid": ". . 1\n. x ."}, "line 2, cell 2 is the unknown cell 'X'"),
        ({"grid": ". nan"}, "line 1, cell 2 is the unknown cell"),
        ({"grid": ". 1e999"}, "line 1, cell 2 pays beyond the limit"),
        ({"grid": ". . 1\n# # .\n. # ."}, "no exit can be reached from line 3, cell 1"),
        ({"grid": ". ."}, "no exit can be reached from line 1, cell 1"),
        ({"step_reward": 0.1}, "pays for never leaving line 1, cell 1"),
        ({"grid": " \n"}, "it is empty"),
        ({"grid": "# 1"}, "no floor"),
        ({"grid": "#"}, "no floor"),
        ({"grid": "." * 101}, "line 1 takes it past the limit of 100 by 100"),
        ({"grid": ".\n" * 101}, "line 101 takes it past"),
        *(({"start": at}, "a wall, an exit or off the grid") for at in [(2, 2), (4, 3), (0, 0)]),
    ],
)
def test_a_bad_world_is_refused_by_line_and_cause(world, saying):
    with pytest.raises(ValidationError, match=saying):
        GridSettings(**world)


def test_a_move_goes_as_meant_eight_times_in_ten_and_else_to_either_side():
    world = GridSettings(grid=". . .\n. S .\n. . 1")
    model, ends = walk(world, np.random.default_rng(0)), Counter()
    for _ in range(2000):
        model.reset()
        ends[world.cells().places[model.step(Move.LEFT).cell]] += 1 / 2000
    assert ends == pytest.approx({(1, 2): 0.8, (2, 3): 0.1, (2, 1): 0.1}, abs=0.025)


def test_the_step_from_an_exit_pays_it_and_ends_the_trial():
    model = walk(GridSettings(grid="-1 S 5", slip=0), np.random.default_rng(0))
    for move, payoff, best in ((Move.RIGHT, 5, 1), (Move.LEFT, -1, 0)):
        model.reset()
        assert [model.step(move)[1:3] for _ in range(2)] == [(-0.04, False), (payoff, True)]
        assert model.measures() == (best,)


@pytest.mark.parametrize(
    ("world", "starts"),
    [
        ({"grid": ". # . 1 ."}, {0, 1, 3}),
        ({"grid": "S . S 1"}, {0, 2}),
        ({"grid": "S . 1\n. . .", "start": (2, 1)}, {4}),
    ],
)
def test_trials_start_on_any_floor_unless_a_start_is_set(world, starts):
    model = walk(GridSettings(**world, gamma=0.9), np.random.default_rng(0))
    assert {model.reset().cell for _ in range(50)} == starts
