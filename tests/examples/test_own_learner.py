"""The learner in examples/own_learner.py, which Trundle knows only by the name that it is given."""

from pathlib import Path

import pytest

from trundle.controllers.random import RANDOM
from trundle.launch import Launch, load_policy, run, train
from trundle.robot import InputError

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_it_compiles_and_learns_the_corridors_optimum():
    launch = Launch(EXAMPLES / "own_rig.toml", controller="own_learner:DOUBLE_Q")
    trained = train(launch, steps=50_000, trials=0, report=False)
    assert load_policy(trained.policy).arrays.keys() == {"tables"}
    steps = run(launch, policy=trained.policy, trials=400, out=None).outcomes["score"]
    assert steps.mean == pytest.approx(7 / (1 - 0.3), abs=4 * steps.standard_error)


@pytest.mark.usefixtures("uncompiled")
def test_it_learns_on_a_robots_driver_too(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    launch = Launch("stumpy-arduino", port="emulator", controller="own_learner:DOUBLE_Q")
    assert train(launch, steps=8, trials=0, out=None).learned.arrays["tables"].any()


def test_a_recipe_is_given_by_its_name():
    with pytest.raises(InputError, match="module:NAME"):
        train(Launch("stumpy", controller=RANDOM))
