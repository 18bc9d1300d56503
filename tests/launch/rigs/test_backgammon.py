"""Backgammon through train, run and play. Only self-play is compiled, and that once."""

import io
import re
import signal

import numba
import numpy as np
import pytest
from matplotlib.figure import Figure

from trundle.launch import Launch, load_policy, play, run, train
from trundle.launch.commands.playing.person import Person
from trundle.launch.config.config import configure
from trundle.launch.rigs.backgammon.match import drawn
from trundle.launch.wiring.agent import build_agent

SMALL = Launch("backgammon", settings={"controller.hidden_units": 8})
QUIET = {"trials": 0, "report": False}


def same(one, another):
    return all(np.array_equal(one.arrays[name], another.arrays[name]) for name in one.arrays)


@pytest.fixture(scope="module")
def trained():
    return train(SMALL, steps=100_000, out=None, **QUIET).learned


def test_self_play_learns_to_rout_a_random_player(trained, uncompiled):
    against = Launch("backgammon", settings={"world.opponent": "random"})
    games = run(against, policy=trained, trials=4, out=None)
    assert games.score == 1
    assert games.outcomes["points"].mean >= 2


def test_a_run_resumed_inside_a_game_learns_the_same_weights():
    whole = train(SMALL, steps=900, out=None, **QUIET)
    resumed = train(SMALL, steps=500, resume=train(SMALL, steps=400, **QUIET).run_dir, **QUIET)
    assert resumed.trials == whole.trials > 3
    assert same(resumed.learned, whole.learned)


def test_plain_python_learns_the_same_weights_as_compiled_code(trained, monkeypatch):
    compiled = train(SMALL, steps=80, start_from=trained, out=None, **QUIET)
    monkeypatch.setattr(numba.config, "DISABLE_JIT", True)
    plain = train(SMALL, steps=80, start_from=trained, out=None, **QUIET)
    assert plain.learned.arrays["games"] > trained.arrays["games"]
    assert same(plain.learned, compiled.learned)


@pytest.mark.parametrize("alpha", [1e6, 15])  # At once, or after games that have spoilt it.
def test_a_diverging_network_stops_the_run_and_its_last_good_policy_is_saved(
    alpha, trained, trundle, tmp_path
):
    trained.save("good.safetensors")
    options = f"--from good.safetensors --set controller.alpha={alpha} --steps 50000 --trials 0"
    done = trundle("train", "backgammon", *options.split())
    assert done.returncode == 2
    assert "diverged" in done.stderr
    (folder,) = (tmp_path / "runs").iterdir()
    saved = load_policy(folder).arrays
    assert (saved.pop("games") > trained.arrays["games"]) == (alpha < 1e6)
    assert all(np.array_equal(saved[name], trained.arrays[name]) for name in saved)
    calmer = Launch("backgammon", settings={"controller.alpha": 0.1})
    assert train(calmer, resume=folder, steps=300, **QUIET).trials > 3


def test_a_random_player_loses_to_the_heuristic_and_is_paid_its_points(uncompiled):
    games = run(Launch("backgammon", controller="random"), trials=2, out=None)
    assert games.score == 0
    assert np.array_equal(games.history["reward"], games.history["points"])


def test_a_game_that_is_not_over_does_not_count_as_not_lost(uncompiled):
    hurried = Launch("backgammon", controller="random", settings={"train.trial_steps": 1})
    assert run(hurried, trials=2, out=None).score == 0


def test_it_runs_only_in_fast(trundle):
    done = trundle("train", "backgammon", "--backend", "bullet")
    assert done.returncode == 2
    assert "only in fast" in done.stderr


def test_the_pictures_show_thirty_checkers_and_each_opening_roll():
    config, rng = configure(SMALL), np.random.default_rng(0)
    pictures, figure = config.rig.pictures(config.rig), Figure()
    sketch = pictures.sketch(config.rig.training_model(rng).reset(), None)
    assert sum(len(shape.points) > 4 for shape in sketch.shapes) == 2 * 30  # A rim and a face.
    pictures.draw_learned(figure, build_agent(config, rng))
    assert len(figure.axes[0].patches) == 15


class FirstPlay(Person):
    """Asks for the legal plays and types the first, until one game is over."""

    def __init__(self):
        self.heard, self.asked = [], False

    def say(self, text):
        self.heard.append(text)

    def answer(self, prompt):
        if any("new game" in text for text in self.heard):
            return "QUIT\r"
        self.asked = not self.asked
        return "?" if self.asked else re.split(r"\s\s+|\n", self.heard[-1])[0]


def test_a_person_plays_a_whole_game_and_nothing_is_written(trained, tmp_path):
    person = FirstPlay()
    played = play("backgammon", policy=trained, seed=0, person=person)
    (points,) = played.points
    verdict = next(text for text in person.heard if re.match("You win|O wins", text))
    assert verdict.startswith("You" if points > 0 else "O")
    assert f"{abs(points)} point" in verdict
    assert not list(tmp_path.iterdir())


def test_an_illegal_play_is_explained_and_asked_for_again(trundle, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("24/1\n\ufeff8/4 6/4\r\n"))
    done = trundle("play", "backgammon", "--seed", 1)
    assert done.returncode == 0
    assert "you play the built-in heuristic" in done.stdout
    assert done.stdout.count("You roll 4-2. Your play") == 2
    assert "24/1 is a move of 23" in done.stdout
    assert "X: 161 pips" in done.stdout


def test_ctrl_c_leaves_with_the_score(trundle, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: signal.raise_signal(signal.SIGINT))
    done = trundle("play", "backgammon")
    assert done.returncode == 130
    assert "won 0 and lost 0" in done.stdout


def test_a_closed_input_is_an_ended_one(trundle, monkeypatch):
    monkeypatch.setattr("sys.stdin", None)
    assert trundle("play", "backgammon", "--controller", "random").returncode == 0


def test_only_games_can_be_played(trundle):
    done = trundle("play", "stumpy")
    assert done.returncode == 2
    assert "menace or backgammon" in done.stderr


def test_the_board_shows_the_bar_tall_stacks_and_checkers_off():
    board = np.zeros((2, 26), np.int8)
    board[0, [0, 1, 25]], board[1, [1, 25]] = (2, 12, 1), (13, 2)
    lines = drawn(board).strip("\n").splitlines()
    assert lines[2] == " |                  | X |                O |"
    assert lines[6] == " |                  |   |               13 |"
    assert lines[8] == " |                  |   |               12 |"
    assert lines[12] == " |                  | O |                X |"
    assert lines[13].endswith("X: 37 pips to go, 2 off")
