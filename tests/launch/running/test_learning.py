"""Whole runs: what is learned, and that it does not depend on how the run was carried out."""

import json
import os
import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from trundle.controllers import Ending, Problem
from trundle.controllers.pusher import Observation
from trundle.launch import Launch, load_policy, run, train
from trundle.launch.config.config import configure
from trundle.launch.loop.loop import Loop, Unwatched
from trundle.launch.loop.tally import Goal, columns, tally
from trundle.launch.running import session
from trundle.launch.storage.checkpoint import load_checkpoint
from trundle.launch.storage.policy import learned_by
from trundle.launch.wiring.agent import build_agent
from trundle.robot import InputError
from trundle.robot.kernel import native
from trundle.sim.fast import FastRobot


def mean_score(controller, steps, seeds=range(50, 58), **settings):
    launch = Launch("pusher", controller=controller, settings=settings)
    return np.mean([train(launch, steps=steps, seed=seed, out=None).score for seed in seeds])


def test_the_controllers_rank_as_published():
    random, q, hamming = (mean_score(name, 2000) for name in ("random", "q", "hamming"))
    assert random <= 0.2 < q < hamming / 2
    assert 1.1 <= hamming <= mean_score("additive", 200)
    assert mean_score("additive", 2000) >= 2.2
    assert mean_score("hand-coded", 1) >= 2.9
    assert mean_score("boxes", 2000) >= 5 * random


def test_the_literal_rewards_teach_it_to_push_far_less():
    assert mean_score("hamming", 2000, **{"task.rewards": "literal"}) < 0.5


def trained_with_bounds_checks(spawn, *options):
    """Both users share one compile, which is the slowest in the suite."""
    checked = {**os.environ, "NUMBA_BOUNDSCHECK": "1"}
    process = spawn("train", "pusher-pioneer", "--trials", 0, "--json", *options, env=checked)
    out, err = process.communicate()
    assert process.returncode == 0, err
    return json.loads(out)["runs"][0]


def test_compiled_code_stays_within_its_arrays(spawn):
    crowded = "world.boxes=12", "world.wall_margin_m=0.5", "robot.drive_force_n=200"
    options = [f"--set={setting}" for setting in crowded]
    assert trained_with_bounds_checks(spawn, "--steps", 20_000, *options)["steps"] == 20_000


def test_a_policy_from_fast_pushes_boxes_in_bullet_and_through_the_emulator(spawn):
    policy = trained_with_bounds_checks(spawn)["policy"]
    for where in ({"backend": "bullet"}, {"port": "emulator"}):
        assert run(Launch("pusher-pioneer", **where), policy=policy, trials=6).score > 1


@pytest.mark.parametrize(
    "where", [{"backend": "bullet"}, {"backend": "mock"}, {"port": "emulator"}]
)
def test_boxes_learns_from_turns_on_every_backend(where):
    result = train(Launch("pusher-pioneer", controller="boxes", **where), steps=45, trials=0)
    assert result.learned.arrays["life"].any()


def test_it_keeps_learning_through_the_driver_with_3_percent_of_frames_corrupt():
    start = train(Launch("pusher-pioneer", "bullet"), steps=50, trials=0)
    noisy = Launch(
        "pusher-pioneer", port="emulator", settings={"serial.emulator.corrupt_share": 0.03}
    )
    options = {"start_from": start.policy, "guard": False, "steps": 150, "trials": 0}
    first, second = (train(noisy, **options) for _ in range(2))
    assert first.steps == 150
    assert first.health["bad_frames"] > 0.015 * first.health["frames"]
    updates = [result.learned.arrays["updates"].sum() for result in (start, first)]
    assert updates[1] == 4 * updates[0]
    assert same_arrays(first.learned, second.learned)


def same_arrays(one, other):
    assert one.arrays.keys() == other.arrays.keys() == {"q", "updates"}
    return all(np.array_equal(one.arrays[name], other.arrays[name]) for name in one.arrays)


@pytest.mark.parametrize("controller", ["additive", "hamming", "boxes"])
def test_the_fused_loop_and_plain_python_learn_identical_tables(controller):
    config = configure(Launch("pusher", controller=controller, settings={"train.trial_steps": 30}))
    tables = []
    for fused in (True, False):
        task, learner, _ = build_agent(config, np.random.default_rng(1))
        robot = FastRobot(config.rig.model(np.random.default_rng(2)), config.rig.checked)
        robot.arm()
        loop = Loop(robot.model if fused else robot, task, learner, Unwatched(), tally(2), True, 30)
        (native(loop) if fused else loop).run(Goal(100))
        tables.append(next(iter(learned_by(learner).values())))
    assert tables[0].any()
    assert np.array_equal(*tables)


def test_the_size_of_a_slice_changes_nothing(monkeypatch):
    whole = train("pusher", steps=730)
    monkeypatch.setattr(session, "SLICE_S", 0)
    sliced = train("pusher", steps=730)
    for name in ("policy.safetensors", "trials.csv"):
        assert (whole.run_dir / name).read_bytes() == (sliced.run_dir / name).read_bytes()


def test_n_steps_and_n_more_in_a_new_process_equal_2n(spawn):
    launch = Launch("pusher", settings={"controller.memory": 200})
    whole, half = train(launch, steps=700, seed=3), train(launch, steps=350, seed=3)
    before = {path: path.read_bytes() for path in half.run_dir.iterdir()}
    process = spawn("train", "pusher", "--resume", half.run_dir, "--steps", 350, "--json")
    (resumed,) = json.loads(process.communicate()[0])["runs"]
    assert (resumed["steps"], resumed["seed"], resumed["score"]) == (700, 3, whole.score)
    for name in ("policy.safetensors", "checkpoint.safetensors", "trials.csv"):
        assert Path(resumed["run_dir"], name).read_bytes() == (whole.run_dir / name).read_bytes()
    assert before == {path: path.read_bytes() for path in half.run_dir.iterdir()}


def test_a_signal_ends_a_long_run_which_then_resumes_exactly(spawn, wait_until):
    launch = Launch("pusher", controller="q")
    train(launch, steps=1, out=None)  # Compiles.
    process = spawn("train", "pusher", "--controller", "q", "--steps", 10**12, "--json")
    wait_until(lambda: list(Path().glob("runs/*/launch.toml")))
    used_s = cpu_time_s(process)
    wait_until(lambda: cpu_time_s(process) > used_s + 1)
    process.send_signal(signal.SIGTERM)
    (stopped,) = json.loads(process.communicate()[0])["runs"]
    assert process.returncode == 128 + signal.SIGTERM
    resumed = train("pusher", resume=stopped["run_dir"], steps=10, trials=0)
    straight = train(launch, steps=stopped["steps"] + 10, trials=0)
    assert same_arrays(resumed.learned, straight.learned)


def cpu_time_s(process):
    ticks = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11]
    return int(ticks) / os.sysconf("SC_CLK_TCK")


def test_scoring_learns_nothing_and_matches_the_score_after_training():
    trained = train("pusher", steps=300, seed=4)
    scored = run("pusher", policy=trained.policy, seed=4)
    assert scored.score == trained.score
    assert same_arrays(scored.learned, load_policy(trained.policy))


def test_seeds_differ_and_other_random_draws_change_nothing():
    first = train("pusher", steps=100, out=None)
    np.random.seed(1)
    assert same_arrays(first.learned, train("pusher", steps=100, out=None).learned)
    assert not same_arrays(first.learned, train("pusher", steps=100, seed=1, out=None).learned)


class Constant:
    """One state, and a reward of 1 for ever."""

    def __init__(self, body, reward="1", behaviours=1):
        self.problem = Problem(1, 1, ("only",) * behaviours, body)
        self.reward = float(reward)

    def begin(self, reading):
        pass

    def judge(self, before, reading):
        return self.reward, False

    def observe(self, reading):
        return Observation(reading, 0, 0, (self.reward,))


def constant_task(**settings):
    config = {"task.name": "constant_task:Constant", "train.trial_steps": 2, **settings}
    return Launch("pusher", "mock", controller="q", settings=config)


@pytest.fixture
def _constant_module(monkeypatch):
    monkeypatch.setitem(sys.modules, "constant_task", SimpleNamespace(Constant=Constant))


@pytest.mark.usefixtures("_constant_module")
def test_a_time_limit_is_not_learned_as_a_failure():
    result = train(constant_task(), steps=500, trials=0, out=None)
    assert result.learned.arrays["q"][0, 0] == pytest.approx(1 / (1 - 0.9), abs=0.01)


@pytest.mark.usefixtures("_constant_module")
def test_a_reward_that_is_not_finite_is_never_learned():
    with pytest.raises(InputError, match="not a finite number"):
        train(constant_task(**{"task.reward": "nan"}), out=None)


@pytest.mark.usefixtures("_constant_module")
@pytest.mark.parametrize("behaviours", [0, 2])
def test_a_task_whose_behaviours_do_not_add_up_is_refused(behaviours):
    with pytest.raises(InputError, match="a reward for each behaviour"):
        train(constant_task(**{"task.behaviours": behaviours}), out=None)


@pytest.mark.usefixtures("_constant_module")
def test_a_policy_holds_the_settings_of_a_users_task():
    policy = train(constant_task(), steps=2, trials=0, out=None).learned
    with pytest.raises(InputError, match="another robot or task"):
        run(constant_task(**{"task.reward": "2"}), policy=policy)


def test_a_learner_that_diverges_is_not_saved():
    wild = {"controller": {"alpha": 1, "gamma": 0.999, "rate": "constant", "replays": 16}}
    with pytest.raises(InputError, match="diverged"):
        train(Launch("pusher", settings=wild), steps=40_000)
    assert not list(Path().glob("runs/*/*.safetensors"))


def test_a_run_resumed_in_another_room_is_in_that_room():
    first = train(Launch("pusher", settings={"world.box_size_m": 0.8}), steps=10, trials=0)
    small = {"world": {"box_size_m": 0.1, "length_m": 1.8, "width_m": 1.8}}
    second = train(Launch("pusher", settings=small), resume=first.run_dir, steps=200, trials=0)
    assert second.history["steps"].tolist() == [10, 100, 100]
    assert load_checkpoint(second.run_dir, print).arrays["world.rects"][0, 4] == 0.05


class Witness:
    def __init__(self, problem, rng):
        self.state = {"seen": np.zeros(5, int)}

    def act(self, observation, explore):
        return 0

    def learn(self, transition):
        assert transition.after.reading.action == 0  # So no transition ends in a reset.
        self.state["seen"][3] += 1

    def end_trial(self, ending):
        self.state["seen"][ending] += 1

    def between_trials(self):
        self.state["seen"][4] += 1


def test_a_controller_is_told_how_each_trial_ended():
    result = train(Launch("pusher", "mock", controller=Witness), steps=250, trials=0, out=None)
    seen = result.learned.arrays["seen"]
    assert [seen[ending] for ending in Ending] == [0, 2, 1]
    assert seen[3:].tolist() == [250, 3]


def test_trials_are_binned_once_the_rows_run_out():
    counts = tally(1, rows=4)
    for trial in range(1, 12):
        counts.add_step(1.0)
        counts.measure((float(trial),))
        counts.end_trial(Ending.FAILED)
    history = columns(counts, ("number",))
    assert history["last_trial"].tolist() == [4, 8, 11]
    assert history["number"].tolist() == [1 + 2 + 3 + 4, 5 + 6 + 7 + 8, 9 + 10 + 11]
