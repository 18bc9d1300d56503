"""The grid world through train and run. Only the default learner is compiled."""

from pathlib import Path

import numba
import numpy as np
import pytest
from matplotlib.figure import Figure

from trundle.launch import Launch, run, train
from trundle.launch.config.config import configure
from trundle.launch.reports.rollout import rollout
from trundle.launch.rigs.gridworld.exam import LargestError
from trundle.robot import InputError

PUBLISHED = np.array([0.812, 0.868, 0.918, 1, 0.762, 0.660, -1, 0.705, 0.655, 0.611, 0.388])
CORRIDOR = {"world.grid": ". . 8", "world.slip": 0, "world.step_reward": -1, "world.gamma": 0.5}


def grid(controller=None, **settings):
    named = {key.replace("_", ".", 1): value for key, value in settings.items()}
    return Launch("gridworld", controller=controller, settings=named)


@pytest.fixture(scope="module")
def trained():
    return train("gridworld", out=None)


def test_the_default_comes_near_the_published_values_and_its_curve_shows_how_near(trained):
    error = abs(trained.learned.arrays["utilities"][0] - PUBLISHED).max()
    assert trained.score == pytest.approx(error, abs=0.0005)
    assert trained.score < 0.02
    assert trained.history["error"][0] > 0.5
    assert trained.history["error"][-1] == pytest.approx(trained.score, abs=0.001)
    assert run("gridworld", policy=trained.learned, out=None).score == pytest.approx(trained.score)


def test_a_resumed_run_and_plain_python_give_the_same_curve(monkeypatch):
    launch, quiet = grid(world_grid=". . . . . . . . 1\n1 . 1 . 1 . 1 . 1"), {"trials": 0}
    whole = train(launch, steps=150, **quiet)
    first = train(launch, steps=62, **quiet)
    monkeypatch.setattr(numba.config, "DISABLE_JIT", True)
    resumed = train(launch, steps=88, resume=first.run_dir, **quiet)
    assert resumed.history["error"].tolist() == whole.history["error"].tolist()
    assert resumed.policy.read_bytes() == whole.policy.read_bytes()


@pytest.mark.parametrize("name", ["q", "td", "sweeping", "one-backup", "certainty-equivalent"])
def test_each_learner_takes_its_discount_from_the_world(name, uncompiled):
    result = train(
        Launch("gridworld", controller=name, settings=CORRIDOR), steps=200, trials=1, out=None
    )
    arrays = result.learned.arrays
    learned = arrays["q"].max(axis=1) if "q" in arrays else arrays["utilities"][0]
    assert learned == pytest.approx([0.5, 3, 8], abs=0.01)
    assert result.score < 0.01


@pytest.mark.parametrize(
    ("policy", "values"),
    [("> R 8", [0.5, 3, 8]), ("<→.", [-2, 3, 8]), ("Random", [-48 / 29, -8 / 29, 8])],
)
def test_td_learns_the_values_of_the_policy_that_it_is_given(policy, values, uncompiled):
    settings = CORRIDOR | {"controller.policy": policy, "train.trial_steps": 5}
    result = train(
        Launch("gridworld", controller="td", settings=settings), steps=2000, trials=0, out=None
    )
    assert result.learned.arrays["q"][:, 0] == pytest.approx(values, abs=0.3)


def test_cells_that_no_trial_can_reach_do_not_count(uncompiled):
    result = train(grid("q", world_grid="S 1 . # . 9", world_slip=0), steps=100, out=None)
    assert result.score < 0.01


class Hopeful:
    def __init__(self, problem, rng):
        self.state = {}

    def act(self, observation, explore):
        return 1

    def learn(self, transition):
        pass

    def end_trial(self, ending):
        pass


class Valuing(Hopeful):
    def appraise(self, observation, explore):
        return [0, observation.state, 0, 0], "value"


@pytest.mark.parametrize(("controller", "score"), [(Valuing, 6), (Hopeful, None), ("random", 8)])
def test_other_controllers_are_scored_on_the_values_that_they_give(controller, score, uncompiled):
    result = run(Launch("gridworld", controller=controller, settings=CORRIDOR), trials=2, out=None)
    assert (result.score, result.outcomes["best_exit"].mean) == (score, 1)


def test_the_largest_grid_is_seldom_examined_and_its_run_resumes(uncompiled, monkeypatch):
    exams, error = [], LargestError.error
    monkeypatch.setattr(LargestError, "error", lambda self: exams.append(1) or error(self))
    first = train(grid("q", world_grid="\n".join([". +1 " * 50] * 100)), steps=200, trials=0)
    assert train("gridworld", steps=200, resume=first.run_dir, trials=0).trials > 100
    assert len(exams) == 1


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        (["bad.toml"], "ragged: line 2 has 2 cells"),
        (["gridworld", "--set", "controller.gamma=0.9"], "Set world.gamma"),
        (["gridworld", "--controller", "td", "--set", "controller.policy=>>"], "world is 4 wide"),
        (["gridworld", "--backend", "bullet"], "only in fast"),
    ],
)
def test_bad_input_is_explained_and_no_run_is_written(trundle, options, saying):
    Path("bad.toml").write_bytes(
        b'rig = "gridworld"\r\n[world]\r\ngrid = """\r\n. . 1\r\n. .\r\n"""'
    )
    done = trundle("train", *options)
    assert (done.returncode, saying in done.stderr) == (2, True), done.stderr
    assert not list(Path().glob("runs/*"))


def test_a_policy_fits_other_rewards_but_not_other_walls(trained):
    configure(grid(world_step_reward=-1), trained.learned)
    with pytest.raises(InputError, match=r"world\.grid"):
        configure(grid(world_grid=". . . +1\n. . # -1\n. . . ."), trained.learned)


def test_the_picture_puts_each_value_in_its_cell(trained):
    config, figure = configure(grid()), Figure()
    config.rig.pictures(config.rig).draw_learned(figure, rollout(config, 0, trained.learned).agent)
    learned, exact = ({t.get_position(): t.get_text() for t in a.texts} for a in figure.axes[:2])
    assert (exact[1, 1], exact[3, 3], learned[4, 2]) == ("0.705", "0.918", "-1.000")
