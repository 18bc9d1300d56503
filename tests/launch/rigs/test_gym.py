"""Our learners on other people's environments."""

import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from hypothesis import given, settings
from hypothesis import strategies as st

from trundle.launch import Launch, load_policy, run, train
from trundle.launch.config.config import configure
from trundle.launch.rigs.gym.axes import axes_of, numbers_of
from trundle.launch.rigs.gym.task import GymTask, TaskSettings
from trundle.launch.rigs.gym.world import Reading
from trundle.robot import InputError

pytestmark = pytest.mark.usefixtures("uncompiled")

LAKE = "gym:FrozenLake-v1"
FIRM = {"world.is_slippery": False}


class Stand(gymnasium.Env):
    """Pays its action, and cuts its own episodes short."""

    def __init__(self, Length=3, seen=None, actions=None):  # noqa: N803
        self.length = Length
        self.observation_space = seen or spaces.Discrete(1, start=7)
        self.action_space = actions or spaces.Discrete(2, start=-1)

    def reset(self, *, seed=None, options=None):
        self.left = list(range(self.length))
        return 7, {}

    def step(self, action):
        self.left.pop()
        return 7, np.sum(action) + 1, False, not self.left, {}


@pytest.fixture
def stand(monkeypatch):
    def register(**kwargs):
        spec = gymnasium.envs.registration.EnvSpec("Stand-v0", Stand, kwargs=kwargs)
        monkeypatch.setitem(gymnasium.registry, spec.id, spec)
        return "gym:Stand-v0"

    return register


def trained(launch, steps, trials=0, **options):
    return train(launch, steps=steps, trials=trials, report=False, **options)


def state_of(task, numbers):
    return task.observe(Reading(np.array(numbers, float), 0, 0.0, False, False)).state


def test_the_way_over_a_firm_lake_is_learned_saved_and_run(runs_of):
    quick = FIRM | {"controller.known_after": 1, "controller.backups": 10}
    policy = trained(Launch(LAKE, settings=quick), 600).policy
    assert policy.parent.name.startswith("gym-frozenlake-v1-")
    given = "--policy", policy, "--set", "world.IS_SLIPPERY=false", "--trials", 2, "--seeds", 2
    scored = runs_of("run", "GYM:frozenlake", *given)
    assert [(each["score"], each["steps"]) for each in scored] == [(1, 12)] * 2  # 6 steps each.
    with pytest.raises(InputError, match="0 to 63"):
        run(Launch(LAKE, settings={"world.map_name": "8x8"}), policy=policy)


def test_the_score_is_the_mean_return_of_1000_trials():
    launch = Launch(LAKE, controller="random", settings=FIRM | {"world.desc": ["HSG"]})
    result = run(launch, out=None, report=False)
    assert result.trials == 1000
    assert result.score == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("controller", configure(Launch(LAKE)).rig.controllers)
def test_every_general_learner_runs(controller):
    result = trained(Launch("gym:Blackjack-v1", controller=controller), 2, 3, out=None)
    assert -1 <= result.score <= 1


def test_a_resumed_run_is_the_same_as_an_unbroken_one():
    launch = Launch("gym:CliffWalkingSlippery-v1", controller="q")  # It stays in one episode.
    whole, first = trained(launch, 80, seed=3), trained(launch, 30, seed=3)
    resumed = trained(launch, 50, resume=first.run_dir)
    assert resumed.history["reward"].sum() == whole.history["reward"].sum()
    assert np.array_equal(load_policy(resumed.policy).arrays["q"], whole.learned.arrays["q"])


def test_an_environments_own_truncation_is_no_failure(stand):
    rule = {"controller.gamma": 0.5, "controller.rate": "constant", "world.length": 1.0}
    result = trained(Launch(stand(), controller="q", settings=rule), 300, 4, out=None)
    assert (result.trials, result.score) == (300, 1)
    assert result.learned.arrays["q"].max() == pytest.approx(1 / (1 - 0.5))


def test_multi_discrete_actions(stand):
    quick = {"world.length": 1, "controller.known_after": 1}
    launch = Launch(stand(actions=spaces.MultiDiscrete([2, 3])), settings=quick)
    assert trained(launch, 10, 1, out=None).score == 1 + 2 + 1


def test_time_limits():
    limits = [configure(Launch(name)).train.trial_steps for name in (LAKE, "gym:CliffWalking-v1")]
    assert limits == [100, 1000]
    longer = Launch("gym:MountainCar-v0", "", None, "random", {"train.trial_steps": 250})
    assert run(longer, trials=1, out=None, report=False).score == -250


def test_a_launch_file_may_name_a_module_that_registers_an_environment(monkeypatch):
    monkeypatch.setattr(gymnasium, "registry", dict(gymnasium.registry))
    monkeypatch.setattr(gymnasium.envs.registration, "registry", gymnasium.registry)
    Path("lab").mkdir()
    Path("lab/ponds.py").write_text(
        "import gymnasium\n"
        "gymnasium.register('lab/Pond-v0', 'gymnasium.envs.toy_text:FrozenLakeEnv')"
    )
    Path("lab/pond.toml").write_text('rig = "gym:ponds:lab/pond"\n[world]\ndesc = ["SG"]')
    result = trained("lab/pond.toml", 5)
    assert 'rig = "gym:ponds:lab/Pond-v0"' in (result.run_dir / "launch.toml").read_text()
    assert result.learned.arrays["tries"].shape == (2, 4)


@settings(max_examples=20)
@given(st.lists(st.tuples(st.integers(1, 4), st.integers(-3, 3)), min_size=1, max_size=3))
def test_discrete_observations_are_numbered_as_numpy_would(sizes_and_starts):
    sizes, starts = map(np.array, zip(*sizes_and_starts, strict=True))
    each = [spaces.Discrete(size, start=start) for size, start in sizes_and_starts]
    for space in (spaces.Tuple(each), spaces.MultiDiscrete(sizes, start=starts)):
        space.seed(0)
        task, seen = GymTask(list(axes_of(space)), 2, TaskSettings()), space.sample()
        assert task.states == sizes.prod()
        assert state_of(task, numbers_of(seen, space)) == np.ravel_multi_index(seen - starts, sizes)


def test_a_box_is_divided_evenly_or_at_the_edges_given():
    space = spaces.Dict(a=spaces.Box(-1, 1, (2,)), b=spaces.MultiBinary(1))
    numbers = numbers_of({"b": np.array([1]), "a": np.array([-0.6, 5])}, space)
    even = GymTask(list(axes_of(space)), 2, TaskSettings(boxes=4))
    assert (even.states, state_of(even, numbers)) == (32, (0 * 4 + 3) * 2 + 1)
    given = GymTask(list(axes_of(space)), 2, TaskSettings(edges=[[-0.7, 0], []]))
    assert (given.states, state_of(given, numbers)) == (6, 1 * 2 + 1)


@pytest.mark.parametrize(
    ("arguments", "saying"),
    [
        ("gym:FrozenLak-v1", "Did you mean gym:FrozenLake-v1?"),
        ("gym:", "has no environment"),
        ("gym:nowhere:Mine-v0", "cannot import nowhere"),
        ("gym:Pendulum-v1", "its actions are Box"),
        ("gym:CartPole-v1", "no bounds to divide on number 2 and 4"),
        ("gym:CartPole-v1 --set task.edges=[[0]]", "observes 4 numbers"),
        ("gym:MountainCar-v0 --set task.edges=[[1.0,0.0],[]]", "edges must rise"),
        ("gym:Acrobot-v1 --set task.boxes=100", "1,000,000,000,000 states"),
        (f"{LAKE} --set task.boxes=3", "discrete already"),
        (f"{LAKE} --set world.slippery=false", "Did you mean 'is_slippery'?"),
        (f"{LAKE} --set world.is_slippery=flase", "valid boolean"),
        (f"{LAKE} --set world.map_name=5x5", "KeyError: '5x5'. Check its arguments"),
        (f"{LAKE} --set world.max_episode_steps=5", "train.trial_steps"),
        (f"{LAKE} --backend bullet", "runs only in fast"),
        (
            "gym:trundle/pusher-kit-v0 --set world.port=./ttyMissing --set world.yes=true",
            "it is a real robot",
        ),
    ],
)
def test_what_does_not_fit_is_refused(trundle, arguments, saying):
    done = trundle("train", *arguments.split())
    assert (done.returncode, saying in done.stderr) == (2, True), done.stderr
    assert not list(Path().glob("runs/*"))


@pytest.mark.parametrize(
    ("seen", "saying"),
    [
        (spaces.Box(0, 255, (210, 160, 3), np.uint8), r"shape \(210, 160, 3\)"),
        (spaces.Text(5), "observes a Text"),
        (spaces.Discrete(3), "not in its observation_space"),
    ],
)
def test_observations_that_do_not_fit_are_refused(stand, seen, saying):
    with pytest.raises(InputError, match=saying):
        trained(stand(seen=seen), 1)


def test_without_gymnasium_the_command_to_install_it_is_named(trundle, monkeypatch):
    for name in [
        name
        for name in sys.modules
        if name.startswith(("trundle.launch.gym", "trundle.launch.rigs.gym"))
    ]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    done = trundle("train", LAKE)
    assert (done.returncode, 'pip install ".[gymnasium]"' in done.stderr) == (2, True)
