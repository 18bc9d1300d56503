"""Our rigs as Gymnasium environments. Any warning fails a test."""

import gc
import os
import signal
import sys
from pathlib import Path

import gymnasium
import matplotlib
import numpy as np
import pytest
from gymnasium.error import ClosedEnvironmentError, ResetNeeded
from gymnasium.utils.env_checker import check_env

from trundle.launch import Launch, run
from trundle.launch.config import tables
from trundle.launch.gym.env import RigEnv
from trundle.launch.rigs import RIGS
from trundle.robot import InputError, RobotFault

matplotlib.use("agg")

# One launch for each rig on each backend.
NAMES = [rig + backend for rig in RIGS for backend in ("", "-bullet", "-mock")]
NAMES += ["pusher-kit-emulator", "cartpole-arduino-emulator", "stumpy-arduino-emulator"]
IDS = [f"trundle/{name}-v0" for name in NAMES if f"trundle/{name}-v0" in gymnasium.registry]


def episode(env, seed, act):
    observations, rewards, ended = [env.reset(seed=seed)[0]], [], False
    while not ended:
        observation, reward, terminated, truncated, info = env.step(act(observations[-1]))
        observations.append(observation)
        rewards.append(reward)
        ended = terminated or truncated
    return np.array(observations), rewards, terminated, truncated, info


def test_every_shipped_launch_is_registered():
    for path in tables.SHIPPED.glob("*.toml"):
        assert gymnasium.spec(f"trundle/{path.stem}-v0").kwargs == {"launch": path.stem}
    assert gymnasium.spec("trundle/pusher-kit-serial-v0").nondeterministic
    assert len(IDS) >= 12


@pytest.mark.parametrize("name", IDS)
def test_check_env(name, uncompiled):
    if "bullet" in name:
        pytest.importorskip("pybullet")
    with gymnasium.make(name) as env:
        assert env.metadata["render_modes"] == ["human", "rgb_array"]
        check_env(env, skip_render_check="emulator" in name)


def test_the_compiled_cart_pole_moves_and_ends_as_gymnasiums_does():
    ours = gymnasium.make("trundle/cartpole-classic-v0", settings={"robot.pole_mass_kg": 0.1})
    theirs, pushes = gymnasium.make("CartPole-v1"), np.random.default_rng(0)
    for seed in range(3):
        theirs.reset()
        theirs.unwrapped.state, ended = ours.reset(seed=seed)[0].astype(float), False
        while not ended:
            push = pushes.integers(2)
            (observed, reward, ended, cut, _), expected = ours.step(push), theirs.step(push)
            assert observed == pytest.approx(expected[0], abs=1e-4)
            assert (ended, cut, reward) == (expected[2], False, -1.0 * ended)


def test_a_time_limit_truncates_and_does_not_terminate(uncompiled):
    env = gymnasium.make("trundle/cartpole-v0", settings={"train.trial_steps": 30})
    *_, terminated, truncated, info = episode(env, 0, lambda seen: int(seen[2] + seen[3] > 0))
    assert (terminated, truncated, info["steps"]) == (False, True, 30)
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_a_seed_gives_the_trial_that_trundle_run_has(uncompiled):
    class Leftward:
        def __init__(self, problem, rng):
            pass

        act = learn = end_trial = lambda *args: 0

    env = gymnasium.make("trundle/cartpole-v0")
    first, second, again = (episode(env, seed, lambda seen: 0) for seed in (1, 2, 1))
    assert np.array_equal(first[0], again[0])
    assert not np.array_equal(first[0], second[0])
    scored = run(Launch("cartpole", controller=Leftward), seed=2, trials=1, out=None)
    assert scored.history["end_offset_m"][0] == second[-1]["end_offset_m"] > 0


def test_the_numbered_state_can_be_observed_instead(uncompiled):
    env = gymnasium.make("trundle/cartpole-classic-v0", observation="State")
    assert env.observation_space == gymnasium.spaces.Discrete(162)
    assert len(set(episode(env, 0, lambda seen: 0)[0])) > 1


def test_frames_show_the_motion(uncompiled):
    env = gymnasium.make("trundle/cartpole-v0", render_mode="rgb_array_list")
    episode(env, 0, lambda seen: 0)
    first, *_, last = env.render()
    assert first.shape == last.shape
    assert (first != last).any()


@pytest.mark.parametrize("action", [2, -1, 0.5, "left", None, np.array([0, 1])], ids=repr)
def test_a_bad_action_is_refused_and_stops_the_motors(action):
    env = gymnasium.make("trundle/cartpole-mock-v0")
    env.reset()
    robot = env._hookup.connection.robot
    assert robot.motors_on
    with pytest.raises(InputError, match="from 0 to 1"):
        env.step(action)
    assert not robot.motors_on
    with pytest.raises(ResetNeeded):
        env.step(0)


@pytest.mark.parametrize("way_out", ["episode", "close", "dropped"])
def test_motors_stop(way_out):
    env = gymnasium.make("trundle/cartpole-mock-v0", settings={"train.trial_steps": 2})
    env.reset()
    env.step(0)
    robot = env._hookup.connection.robot
    assert robot.motors_on
    if way_out == "episode":
        env.step(0)
    elif way_out == "close":
        env.close()
        with pytest.raises(ClosedEnvironmentError):
            env.reset()
    else:
        del env
        gc.collect()
    assert not robot.motors_on


@pytest.mark.parametrize("yes", [False, "no", 1])
def test_a_real_robot_needs_consent_before_its_port_is_opened(yes):
    with pytest.raises(InputError, match="yes=True"):
        gymnasium.make("trundle/pusher-kit-v0", port="./ttyMissing", yes=yes)


def test_a_window_may_not_hold_up_a_real_cart_pole():
    with pytest.raises(InputError, match="miss its deadlines"):
        RigEnv("cartpole-arduino", port="./ttyMissing", yes=True, render_mode="human")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pty")
def test_a_real_robot_stops_at_a_signal_and_at_its_run_time(uncompiled, pioneer, wait_until):
    before = signal.getsignal(signal.SIGTERM)
    name, limit = "trundle/pusher-pioneer-serial-v0", {"limits.run_time_s": 0.001}
    with gymnasium.make(name, port=pioneer.path, yes=True) as env:
        assert not pioneer.motors_enabled
        env.reset()
        assert pioneer.motors_enabled
        with pytest.raises(KeyboardInterrupt, match="SIGTERM"):
            os.kill(os.getpid(), signal.SIGTERM)
        wait_until(lambda: not pioneer.motors_enabled, 10)
    assert signal.getsignal(signal.SIGTERM) == before
    with gymnasium.make(name, port=pioneer.path, yes=True, settings=limit) as env:
        env.reset()
        assert env.step(1)[2:4] == (False, True)
        wait_until(lambda: not pioneer.motors_enabled, 10)
        with pytest.raises(RobotFault, match="run_time_s"):
            env.reset()


OWN_RIGS = """
from typing import NamedTuple

from trundle.controllers.contract import Numbered, Problem, Recipe
from trundle.controllers.random import RANDOM
from trundle.launch.rigs.rig import Outcome, Rig
from trundle.launch.rigs.spaces import Game, Spaces
from trundle.robot.settings import Settings

class Reading(NamedTuple):
    total: float
    action: object

class Counter:
    "Is its own world, task and encoder. It pays what is added, and ends at 5."
    def reset(self): self.last = Reading(0.0, -1); return self.last
    def step(self, action):
        added = action[0] if isinstance(action, tuple) else action + 1
        self.last = Reading(self.last.total + added, action)
        return self.last
    def read(self): return self.last
    def measures(self): return (self.last.total,)
    def begin(self, reading): pass
    def judge(self, before, reading):
        return reading.total - before.reading.total, reading.total >= 5
    def observe(self, reading): return Numbered(reading, min(int(reading.total), 5))
    def numbers(self, reading, observation): return (reading.total,)

class Counting(Rig):
    name, actions, measures = "counting", ("one", "two", "three"), ("total",)
    task = Recipe(Settings, lambda body, **_: (Counter(), Problem(3, 6, (), body)))
    controllers = {"random": RANDOM}
    training = {"steps": 20, "trial_steps": 10}
    outcomes = (Outcome("score", "counted", "total", "trials"),)
    def decision_s(self): return 1.0
    def model(self, rng): return Counter()

class Exact(Counting):
    def spaces(self, task):
        return Spaces(game=Game(3, lambda reading: range(min(3, 5 - int(reading.total)))))

class Pouring(Counting):
    def checked(self, action): return action
    def spaces(self, task): return Spaces(Counter(), [(0, 3)], controls=[(0, 2)])

class Hurried(NamedTuple):
    reading: Reading
    state: int
    truncated: bool

class Clock(Counter):
    def observe(self, reading): return Hurried(*super().observe(reading), reading.total >= 2)

class Timed(Counting):
    task = Recipe(Settings, lambda body, **_: (Clock(), Problem(3, 6, (), body)))

class Unfinished(Rig):
    pass

class Nameless(Rig):
    decision_s = model = Counting.model
"""


@pytest.fixture
def own(uncompiled):
    Path("lab").mkdir()
    Path("lab/counting_rigs.py").write_text(OWN_RIGS)

    def launch(name):
        Path("lab/mine.toml").write_text(f'rig = "counting_rigs:{name}"')
        return "lab/mine.toml"

    return launch


def test_a_tasks_own_time_limit_truncates_an_episode(own):
    env = RigEnv(own("Timed"))
    env.reset(seed=0)
    assert [env.step(0)[2:4] for _ in range(2)] == [(False, False), (False, True)]


def test_a_users_own_rig_trains_and_resumes(own, runs_of):
    (trained,) = runs_of("train", own("Counting"), "--trials", 5)
    assert 5 <= trained["score"] <= 7
    assert "counting_rigs:Counting" in Path(trained["run_dir"], "launch.toml").read_text()
    again = "--resume", trained["run_dir"], "--steps", 5, "--trials", 0
    assert runs_of("train", "lab/mine.toml", *again)[0]["steps"] == 25


@pytest.mark.parametrize(
    ("name", "saying"),
    [("Counter", "not a rig"), ("Unfinished", "decision_s(), model()"), ("Nameless", "no name")],
)
def test_a_class_that_is_no_whole_rig_is_refused(own, trundle, name, saying):
    done = trundle("train", own(name))
    assert (done.returncode, saying in done.stderr) == (2, True), done.stderr


def test_a_game_shows_its_legal_moves_and_an_illegal_one_forfeits(own):
    env = gymnasium.make("trundle/pusher-v0", launch=own("Exact"))
    check_env(env)
    assert env.reset()[1]["action_mask"].tolist() == [1, 1, 1]
    assert env.step(2)[4]["action_mask"].tolist() == [1, 1, 0]
    state, reward, terminated, _, info = env.step(2)
    assert (state, reward, terminated, info["illegal"], info["total"]) == (3, -1, True, True, 3)


def test_continuous_actions_are_scaled_and_observations_clipped(own):
    env = gymnasium.make("trundle/pusher-v0", launch=own("Pouring"))
    check_env(env)
    env.reset()
    steps = [env.step([share]) for share in (-1, 0, 0.5, 7)]
    assert [step[1] for step in steps] == [0, 1, 1.5, 2]
    assert [step[0].item() for step in steps] == [0, 1, 2.5, 3]
    for action in ([np.nan], [0, 0], "up"):
        env.reset()
        with pytest.raises(InputError, match="from -1 to 1"):
            env.step(action)
