"""Explaining a choice agrees with the controller, and leaves it as it was."""

import pickle
from typing import NamedTuple

import numpy as np
import pytest

from trundle.controllers import Problem
from trundle.controllers.insight import insight
from trundle.launch import Launch
from trundle.launch.config.config import configure
from trundle.launch.loop.loop import Loop, Unwatched
from trundle.launch.loop.tally import Goal, tally
from trundle.launch.rigs import rig_named
from trundle.launch.wiring.agent import build_agent

EVERY = [
    (rig, name) for rig in ("pusher", "cartpole", "stumpy") for name in rig_named(rig).controllers
]
TWO = Problem(2, 1, (), None), ("LEFT", "RIGHT")


@pytest.mark.parametrize(("rig_name", "name"), EVERY)
def test_it_names_what_the_controller_does_and_changes_nothing(rig_name, name):
    config = configure(Launch(rig_name, controller=name))
    rig, rng = config.rig, np.random.default_rng(0)
    task, controller, problem = build_agent(config, rng)
    world, counts = rig.model(np.random.default_rng(1)), tally(len(rig.measures), rows=20)
    with np.errstate(all="ignore"):
        Loop(world, task, controller, Unwatched(), counts, True, 4).run(Goal(steps=12))
    observation = task.observe(world.read())

    before = pickle.dumps(controller)  # Every array, the scratch ones too, and the generator.
    insight(controller, observation, problem, rig.actions, explore=True)
    seen = insight(controller, observation, problem, rig.actions)
    assert pickle.dumps(controller) == before

    assert "own rule" not in seen.reason
    assert (seen.behaviour is None) == (rig_name != "pusher")
    with np.errstate(all="ignore"):
        action = controller.act(observation, False)
    if seen.values:
        assert seen.values[action] == max(seen.values)
    elif name != "random":
        assert seen.action == action


class Newcomer(NamedTuple):
    preferences: np.ndarray

    def act(self, observation, explore):
        return int(self.preferences.argmax())

    def appraise(self, observation, explore):
        return self.preferences, "preference"


@pytest.mark.parametrize(
    ("preferences", "chosen", "reason"),
    [
        ([1, 3], None, "RIGHT has the highest preference: 3, against 1 for LEFT"),
        ([1, 3], 0, "exploring with LEFT, though RIGHT has the highest preference"),
        ([2, 2], 1, "RIGHT ties with LEFT, so it is a toss-up"),
        ([np.inf, 2], None, "LEFT has not been tried here yet"),
    ],
)
def test_a_new_controller_joins_with_one_method(preferences, chosen, reason):
    seen = insight(Newcomer(np.array(preferences, float)), None, *TWO, chosen=chosen)
    assert seen.reason == reason


def test_an_ordinary_class_is_never_asked_to_act():
    class Mine:
        def act(self, observation, explore):
            pytest.fail("that might have changed it")

    assert insight(Mine(), None, *TWO).values is None
