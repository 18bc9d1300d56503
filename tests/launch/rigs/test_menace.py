"""Noughts and crosses against published counts, and MENACE through train, run and play."""

import io
from functools import cache

import numba
import numpy as np
import pytest
from matplotlib.figure import Figure

from trundle.controllers import Ending, Transition
from trundle.launch import Launch, load_policy, play, run, train
from trundle.launch.commands.playing.person import Person
from trundle.launch.config.config import configure
from trundle.launch.reports.rollout import rollout
from trundle.sim.games.noughts.game import RESIGN, game
from trundle.sim.games.noughts.rules import CROSS, DRAWN, NOUGHT, minimax, positions


def agent(policy=None, **settings):
    launch = Launch("menace", settings={f"controller.{k}": v for k, v in settings.items()})
    return rollout(configure(launch, policy), 0, policy).agent


def after(*squares):
    world = game()
    return [world.reset(), *map(world.step, squares)][-1]


def teach(task, menace, *squares):
    for made, square in enumerate(squares):
        before, now = after(*squares[:made]), after(*squares[: made + 1])
        reward, over = task.judge(before, now)
        menace.learn(Transition(before, square, reward, now, over))
    menace.end_trial(Ending.FAILED)


def beads_at(menace, *squares):
    return np.maximum(menace.appraise(after(*squares), False)[0], 0)


@pytest.fixture(scope="module")
def trained():
    return train("menace", out=None)


def test_the_rules_allow_the_published_numbers_of_games_and_positions():
    boards, movers, results = positions()

    @cache
    def games(position):
        if results[position]:
            return np.eye(4, dtype=int)[results[position]]
        free = np.flatnonzero(boards[position] == 0)
        return sum(games(int(position + movers[position] * 3**square)) for square in free)

    assert games(0)[[NOUGHT, CROSS, DRAWN]].tolist() == [131_184, 77_904, 46_080]
    assert games.cache_info().currsize == 5478


def test_best_play_draws_and_answers_a_corner_only_in_the_centre():
    assert not minimax()[0].any()
    assert np.flatnonzero(minimax()[after(0).state] == 0).tolist() == [4]
    assert np.flatnonzero(minimax()[after(4).state] == 0).tolist() == [0, 2, 6, 8]
    assert minimax()[after(0, 3, 1, 4).state, 2] == 1


@pytest.mark.parametrize("move", [RESIGN, 4])
def test_any_move_but_an_empty_square_resigns(move):
    assert (after(4, move).result, after(4, 0, move).result) == (NOUGHT, CROSS)


def test_a_game_that_is_not_over_does_not_count_as_not_lost(uncompiled):
    hurried = Launch("menace", controller="random", settings={"train.trial_steps": 2})
    assert run(hurried, trials=5, out=None).score == 0


def test_there_are_304_boxes_with_fewer_beads_for_each_turn():
    menace = agent().controller
    assert np.unique(menace.beads.max(axis=1), return_counts=True)[1].tolist() == [183, 108, 12, 1]
    assert np.count_nonzero(menace.beads[0]) == 3  # A corner, a side and the centre.


def test_each_bead_stands_for_an_empty_square_and_a_move_as_good_as_on_its_boxs_label():
    cabinet = agent().controller.cabinet
    boxed = np.flatnonzero(cabinet.boxes >= 0)
    boxes = cabinet.boxes[boxed]
    worths = np.take_along_axis(minimax()[boxed], cabinet.squares[boxed], axis=1)
    assert np.array_equal(worths, minimax()[cabinet.labels[boxes] @ 3 ** np.arange(9)])
    assert np.isfinite(worths[cabinet.colours[boxes] == 1]).all()


@pytest.mark.parametrize(
    ("squares", "first", "second"),
    [((0, 1, 3, 4, 6), 3, -1), ((0, 1, 3, 4, 8, 7), -1, 3), ((0, 1, 2, 4, 7, 3, 5, 8, 6), 1, 1)],
)
def test_a_win_gains_three_beads_a_draw_one_and_a_loss_loses_one(squares, first, second):
    task, menace, _ = agent()
    teach(task, menace, *squares)
    assert beads_at(menace).sum() == 12 + first
    assert beads_at(menace, 0).sum() == 20 + second
    assert beads_at(menace, 0, 1)[squares[2]] == 3 + first
    assert beads_at(menace, 8, 7)[8 - squares[2]] == 3 + first  # The same, upside down.


def test_beads_are_drawn_by_their_share_and_frozen_it_takes_the_commonest():
    menace, start = agent().controller, after()
    menace.beads[0, [0, 1, 4]] = 1, 0, 3
    drawn = [menace.act(start, True) for _ in range(1000)]
    assert (set(drawn), drawn.count(4)) == ({0, 4}, pytest.approx(750, abs=45))
    assert {menace.act(start, False) for _ in range(20)} == {4}


def test_an_empty_box_is_refilled_or_resigns_and_that_is_a_loss():
    for resigns in (False, True):
        task, menace, _ = agent(resigns=resigns)
        menace.beads[box := menace.box_for(after(0, 1))] = 0
        assert (menace.act(after(0, 1), True) == RESIGN) == resigns
        teach(task, menace, 0, 1, *([RESIGN] if resigns else [3, 4, 8, 7]))
        assert (menace.beads[0, 0], menace.beads[box].sum()) == (3, 0 if resigns else 7 * 3 - 1)


def test_it_learns_not_to_lose_to_the_perfect_player_and_never_beats_it(trained):
    assert trained.history["lost"][:20].sum() >= 5
    assert trained.score >= 0.99
    assert not trained.history["won"].any()
    random = Launch("menace", settings={"world.opponent": "random"})
    assert run(random, policy=trained.learned, out=None).outcomes["won"].mean > 50


def test_a_run_resumed_inside_a_game_as_plain_python_ends_with_the_same_beads(monkeypatch):
    whole, first = (train("menace", steps=steps, trials=0) for steps in (200, 2))
    monkeypatch.setattr(numba.config, "DISABLE_JIT", True)
    resumed = train("menace", steps=198, resume=first.run_dir, trials=0)
    assert resumed.policy.read_bytes() == whole.policy.read_bytes()


def test_against_itself_both_sets_of_boxes_learn(uncompiled):
    launch = Launch("menace", settings={"world.opponent": "itself", "train.trials": 30})
    openings = train(launch, trials=0, out=None).learned.arrays["openings"]
    assert openings[0] == openings[304:307].sum() == 30


def test_the_picture_shows_the_first_boxs_beads(trained):
    config, figure, learner = configure(Launch("menace")), Figure(), agent()
    learner.controller.beads[0, 4] = 77
    pictures = config.rig.pictures(config.rig)
    pictures.draw_learned(figure, learner)
    assert [text.get_text() for text in figure.axes[0].texts[:3]] == ["4", "4", "77"]
    missed, boxes = pictures.unvisited(agent(trained.learned))
    assert "··· / ··· / ···" not in missed
    assert 0 < len(missed) < boxes == 304


class Resigner(Person):
    def __init__(self, games):
        self.lines = ["Resign\r"] * games + ["quit"]

    def answer(self, prompt):
        return self.lines.pop(0)


def test_it_learns_from_a_person_into_a_new_folder(trained, tmp_path):
    trained.learned.save(source := tmp_path / "source.safetensors")
    before = source.read_bytes()
    played = play("menace", policy=source, seed=0, person=Resigner(2))
    gained = load_policy(played.run_dir).arrays["beads"] - trained.learned.arrays["beads"]
    assert (played.points, gained.sum(), gained[0].sum()) == ([-1, -1], 6, 6)
    assert source.read_bytes() == before


def test_an_illegal_move_is_explained_and_asked_for_again(trundle, monkeypatch, tmp_path):
    learner = agent().controller
    monkeypatch.setattr(type(learner), "act", lambda self, turn, explore: turn.board.argmin())
    monkeypatch.setattr("sys.stdin", io.StringIO("1\nten\n 5 \r\n3\n7\n"))
    done = trundle("play", "menace")
    assert done.returncode == 0
    assert "Square 1 already has an O. Type 2, 3, 4" in done.stdout
    assert "That is not a square" in done.stdout
    assert "You have won 1 and lost 0" in done.stdout
