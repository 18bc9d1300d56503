"""The command line and the examples, as the docs show them."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from trundle.launch import Launch, load_policy, read_log, run, train
from trundle.launch.running.compiling import NOTICE
from trundle.robot.pusher import Move
from trundle.sim import bullet

EXAMPLES = Path(__file__).parents[3] / "examples"
KEYS = {"seed", "steps", "trials", "score", "solved_at_trial", "policy", "run_dir"}


def test_train_then_run_in_json(runs_of):
    trained = runs_of("train", "pusher", "--steps", 250, "--seed", 7, "--seeds", 2)
    assert [(r["seed"], r["steps"], r["trials"]) for r in trained] == [(7, 250, 3), (8, 250, 3)]
    assert trained[0].keys() >= KEYS | {"net_m", "score_se"}
    (scored,) = runs_of("run", "pusher", "--policy", trained[1]["policy"], "--seed", 8)
    assert (scored["trials"], scored["score"]) == (100, trained[1]["score"])
    assert scored["policy"] is scored["solved_at_trial"] is None


def test_a_controllers_prints_stay_out_of_the_json(runs_of):
    Path("talker.py").write_text(
        "class Talker:\n"
        "    __init__ = learn = end_trial = lambda self, a, b=0: None\n"
        "    act = lambda *args: print('hello') or 0\n"
    )
    assert runs_of(
        "run", "pusher", "--backend", "mock", "--controller", "talker:Talker", "--steps", 1
    )


OWN_PARTS = """
from typing import NamedTuple

import numpy as np

from trundle.controllers.contract import Recipe
from trundle.robot.arrays import Learned
from trundle.robot.kernel import part
from trundle.robot.settings import Settings


@part
class Counter(NamedTuple):
    lessons: Learned

    def act(self, observation, explore):
        return 0

    def learn(self, transition):
        self.lessons[0] += 1

    def end_trial(self, ending):
        pass


Counter.__module__ = "__main__"  # A script's parts are kept in no cache on disk.
COUNTER = Recipe(Settings, lambda problem, rng, settings: Counter(np.zeros(1)))
"""


def test_a_run_says_once_that_it_compiles_and_only_if_it_does(trundle):
    Path("counting.py").write_text(OWN_PARTS)
    command = ("train", "cartpole", "--backend", "mock", "--controller", "counting:COUNTER")
    first, second = (trundle(*command, "--steps", 7, "--trials", 0) for _ in range(2))
    assert (first.stderr.count(NOTICE), second.stderr.count(NOTICE)) == (1, 0)
    assert load_policy(second.stdout.split()[-1]).arrays["lessons"] == 7


@pytest.mark.usefixtures("uncompiled", "with_reports")
@pytest.mark.parametrize("seeds", [1, 2])
def test_no_report_is_written_or_named_if_none_is_wanted(trundle, seeds):
    done = trundle("train", "stumpy", "--steps", 3, "--trials", 0, "--seeds", seeds, "--no-report")
    assert (done.returncode, "report" in done.stdout) == (0, False)
    assert not list(Path().glob("runs/*/*.html"))


@pytest.mark.usefixtures("uncompiled")
def test_the_environment_turns_a_programs_reports_off_too(monkeypatch):
    monkeypatch.setenv("TRUNDLE_NO_REPORT", "1")
    assert not list(train("stumpy", steps=3, trials=0).run_dir.glob("*.html"))


@pytest.mark.usefixtures("uncompiled")
def test_a_resumed_run_imports_only_the_code_that_the_user_names(trundle, runs_of):
    Path("stranger.py").write_text(OWN_PARTS)
    named, briefly = ("--controller", "stranger:COUNTER"), ("--steps", 2, "--trials", 0)
    folder = runs_of("train", "cartpole", *named, *briefly)[0]["run_dir"]
    del sys.modules["stranger"]
    refusal = trundle("train", "cartpole", "--resume", folder, *briefly)
    assert (refusal.returncode, "needs stranger:COUNTER" in refusal.stderr) == (2, True)
    assert "add --controller stranger:COUNTER" in refusal.stderr
    assert "stranger" not in sys.modules
    for trusting in (["cartpole", *named], [f"{folder}/launch.toml"]):
        assert runs_of("train", *trusting, "--resume", folder, *briefly)[0]["steps"] == 4


@pytest.mark.usefixtures("uncompiled")
def test_a_path_among_a_runs_settings_is_not_taken_for_code(runs_of):
    Path("noter.py").write_text(
        "class Noter:\n"
        "    def __init__(self, problem, rng, file: str = 'C:/notes.txt'): self.state = {}\n"
        "    act = learn = end_trial = lambda *args: 0\n"
    )
    command = "train", "stumpy", "--controller", "noter:Noter", "--steps", 2, "--trials", 0
    folder = runs_of(*command)[0]["run_dir"]
    assert runs_of(*command, "--resume", folder)[0]["steps"] == 4


def test_no_trials_means_no_score(runs_of):
    assert runs_of("train", "pusher", "--steps", 10, "--trials", 0)[0]["score"] is None


def test_a_printed_score_carries_its_standard_error(trundle):
    done = trundle("run", "pusher", "--trials", 30)
    (folder,) = Path("runs").iterdir()
    path_m = np.genfromtxt(folder / "trials.csv", delimiter=",", names=True)["path_m"]
    assert f"{path_m.mean():.2f} ± {path_m.std(ddof=1) / 30**0.5:.2f} m" in done.stdout


@pytest.mark.parametrize("name", ["additive", "hamming", "q", "monolithic", "hand-coded", "random"])
def test_every_controller_goes_through_a_policy_file(runs_of, name):
    (trained,) = runs_of(
        "train", "pusher", "--controller", name, "--backend", "mock", "--steps", 9, "--trials", 0
    )
    (ran,) = runs_of(
        "run", "pusher", "--policy", trained["policy"], "--backend", "bullet", "--steps", 9
    )
    assert (ran["controller"], ran["backend"], ran["steps"]) == (name, "bullet", 9)


def test_a_policys_settings_carry_over_unless_overridden():
    first = train(Launch("pusher", "mock", settings={"controller.gamma": 0.3}), steps=5, trials=0)
    launch = Launch("pusher", "mock", settings={"controller.alpha": 0.01})
    settings = train(launch, start_from=first.policy, steps=5, trials=0).learned.settings
    assert (settings["gamma"], settings["alpha"]) == (0.3, 0.01)


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)


def test_help_imports_nothing_heavy():
    loaded = python("import sys, trundle.launch.cli; print(*sys.modules)").stdout.split()
    assert not {"numpy", "numba", "pydantic", "pybullet", "matplotlib"} & set(loaded)


def test_without_pybullet_the_emulator_uses_planar_physics():
    done = python(
        "import sys; sys.modules['pybullet'] = None\n"
        "from trundle.launch import Launch, train\n"
        "print(train(Launch('pusher-pioneer', port='emulator'), steps=5, trials=0, out=None).where)"
    )
    assert done.stdout == "pioneer emulator on planar physics\n"


def test_the_example_controller_goes_from_fast_to_the_emulator(runs_of, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    own = ("pusher-pioneer", "--controller", "own_controller:Sarsa")
    (trained,) = runs_of("train", *own, "--steps", 20_000, "--trials", 30)
    assert trained["score"] > 0.8
    (ran,) = runs_of(
        "run", *own, "--policy", trained["policy"], "--port", "emulator", "--trials", 10
    )
    assert ran["score"] > 0.5
    physics = "PyBullet" if bullet.available() else "planar"
    assert ran["backend"] == f"pioneer emulator on {physics} physics"


def test_the_example_behaviour_takes_control_and_is_learned():
    example = EXAMPLES / "fourth_behaviour.toml"
    trained = train(example, trials=30)
    assert trained.score > 1.5
    facing_a_wall = Launch(example, "mock", settings={"mock.cues": [{"gates": "..FFFF.."}]})
    ran = run(facing_a_wall, policy=trained.policy, steps=1)
    (step,) = [
        message for topic, message in read_log(ran.run_dir / "steps.mcap") if topic == "step"
    ]
    assert step["behaviour"] == "fourth_behaviour:WallAvoider"
    assert step["applied"] != Move.FORWARD


@pytest.mark.usefixtures("uncompiled")
def test_the_example_rig_is_learned_to_its_optimum():
    steps = train(EXAMPLES / "own_rig.toml", trials=400).outcomes["score"]
    assert steps.mean == pytest.approx(7 / (1 - 0.3), abs=4 * steps.standard_error)


def test_it_learns_in_a_quite_different_room_and_transfers():
    example = EXAMPLES / "cluttered_room.toml"
    trained = train(example)
    assert trained.score > 5 * run(Launch(example, controller="random")).score
    assert (
        run(Launch(example, "bullet"), policy=trained.policy, trials=10).score > trained.score / 2
    )


def test_redirected_output_is_utf8_whatever_the_code_page(spawn, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp874")  # Thai Windows has no ±.
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    process = spawn("run", "menace", "--controller", "random", "--trials", 9, encoding="utf-8")
    assert "±" in process.communicate()[0]
