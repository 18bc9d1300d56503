"""The stores that generalise, in whole runs. The benchmarks compile and score them all."""

import numpy as np
import pytest

from trundle.controllers.cartpole.catalogue import STORES
from trundle.launch import Launch, run, train
from trundle.launch.storage.policy import load_policy

QUIET = {"trials": 0, "out": None}


def same(one, other):
    assert one.arrays.keys() == other.arrays.keys()
    return all(np.array_equal(array, other.arrays[name]) for name, array in one.arrays.items())


def test_clustering_beats_the_table_at_equal_experience():
    def score(controller):
        launch = Launch("cartpole", controller=controller)
        runs = [train(launch, steps=10_000, trials=2, seed=seed, out=None) for seed in range(12)]
        return np.mean([result.score for result in runs])

    assert score("clustering") > 2 * score("q")


@pytest.mark.usefixtures("uncompiled")
@pytest.mark.parametrize("controller", STORES)
def test_resuming_is_exact_and_a_policy_holds_all_that_is_known(controller):
    launch = Launch("cartpole", controller=controller, settings={"world.delay_s": 0.02})
    whole = train(launch, steps=90, **QUIET).learned
    half = train(launch, steps=55, trials=0)
    assert not same(half.learned, whole)
    assert same(train(launch, resume=half.run_dir, steps=35, **QUIET).learned, whole)
    assert same(run(launch, policy=whole, steps=20, out=None).learned, whole)


@pytest.mark.usefixtures("uncompiled")
def test_a_policy_keeps_its_scale_under_other_boxes_and_limits():
    short = Launch("cartpole", controller="tree", settings={"task.most_position_m": 0.3})
    policy = train(short, steps=5, **QUIET).learned
    assert policy.arrays["spans"][-1] == 0.3
    assert same(run("cartpole-classic", policy=policy, steps=5, out=None).learned, policy)


@pytest.mark.usefixtures("uncompiled")
def test_a_diverging_network_stops_the_run_and_its_last_good_policy_is_saved(trundle, tmp_path):
    good = train(Launch("cartpole", controller="network"), steps=100, **QUIET).learned
    good.save("good.safetensors")
    options = "--from good.safetensors --no-guard --set controller.alpha=1 --steps 500 --trials 0"
    done = trundle("train", "cartpole", *options.split())
    assert done.returncode == 2
    assert "diverged" in done.stderr
    (folder,) = (tmp_path / "runs").iterdir()
    assert np.array_equal(load_policy(folder).arrays["weights"], good.arrays["weights"])
    calmer = Launch("cartpole", settings={"controller.alpha": 0.001})
    assert train(calmer, resume=folder, steps=100, **QUIET).steps > 100


@pytest.mark.parametrize(
    ("controller", "key", "limit"),
    [
        ("neighbours", "examples", 20_000),
        ("clustering", "clusters", 2000),
        ("tree", "splits", 10_000),
        ("hierarchical", "levels", 17),
        ("network", "units", 512),
    ],
)
def test_a_size_past_its_limit_is_refused(trundle, controller, key, limit):
    setting = f"controller.{key}={limit + 1}"
    done = trundle("train", "pusher", "--controller", controller, "--set", setting)
    assert done.returncode == 2
    assert key in done.stderr
    assert str(limit) in done.stderr.replace(",", "")
