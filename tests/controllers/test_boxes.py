"""BOXES and the cart-pole's boxes, as plain Python."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trundle.controllers import Ending, Numbered, Problem, Transition
from trundle.controllers.cartpole.task import TASK
from trundle.controllers.learning.boxes import BOXES
from trundle.robot.cartpole import Body, Reading

LEFT, RIGHT = 0, 1


def survivor(states=3, actions=2, **settings):
    problem = Problem(actions, states, (), None)
    return BOXES.build(problem, np.random.default_rng(0), BOXES.settings(**settings))


def live(controller, trial, ending=Ending.FAILED):
    for box, action in trial:
        controller.learn(Transition(Numbered(None, box), action, 0.0, Numbered(None, 0), False))
    controller.end_trial(ending)


steps = st.tuples(st.integers(0, 2), st.integers(0, 1))


@given(st.lists(st.lists(steps, min_size=1, max_size=12), max_size=6))
def test_life_and_usage_are_the_decayed_sums_of_their_definition(trials):
    controller, life, usage = survivor(decay=0.9), np.zeros((3, 2)), np.zeros((3, 2))
    for age, trial in enumerate(reversed(trials)):
        for time, cell in enumerate(trial):
            life[cell] += 0.9**age * (len(trial) - time)
            usage[cell] += 0.9**age
    for trial in trials:
        live(controller, trial)
    assert controller.boxes.life == pytest.approx(life)
    assert controller.boxes.usage == pytest.approx(usage)


@pytest.mark.parametrize(("k", "chosen"), [(1.0, LEFT), (1.4, RIGHT)])
def test_the_larger_life_over_usage_to_the_k_wins(k, chosen):
    controller = survivor(k=k)
    controller.boxes.life[0], controller.boxes.usage[0] = (1000, 80), (100, 10)  # 1.58 and 3.18.
    assert controller.act(Numbered(None, 0), True) == chosen


def test_untried_actions_come_first_and_a_choice_lasts_the_trial():
    controller, tried = survivor(actions=5, k=1), []
    for _ in range(5):
        (action,) = {controller.act(Numbered(None, 0), True) for _ in range(20)}
        live(controller, [(0, action)] * 50)
        tried.append(action)
    assert sorted(tried) == list(range(5))


@pytest.mark.parametrize("ending", [Ending.TRUNCATED, Ending.INTERRUPTED])
def test_only_a_failure_teaches(ending):
    controller = survivor()
    live(controller, [(0, LEFT)] * 9, ending)
    live(controller, [(1, RIGHT)])
    live(controller, [])  # As in scoring.
    assert controller.boxes.life.tolist() == [[0, 0], [0, 1], [0, 0]]


CLASSIC, PROBLEM = TASK.build(Body(), TASK.settings(), None)
EDGES = ([-0.8, 0.8], [-0.5, 0.5], np.radians([-6, -1, 0, 1, 6]), np.radians([-50, 50]))


def around(edges):
    close = [math.nextafter(edge, to) for edge in edges for to in (-9, edge, 9)]
    return st.sampled_from([*close, -math.inf, math.inf]) | st.floats(-3, 3)


@given(st.tuples(*map(around, EDGES)))
def test_every_state_is_in_the_box_that_numpy_gives(state):
    places = [np.digitize(x, edges, right=True) for x, edges in zip(state, EDGES, strict=True)]
    box = CLASSIC.observe(Reading(*state, 0)).state
    assert box == np.ravel_multi_index(places, (3, 3, 6, 3)) < PROBLEM.states == 162


def test_mirror_images_are_the_boxes_of_negated_states():
    for state in np.random.default_rng(0).normal(0, [1, 1, 0.1, 1], (200, 4)):
        box, image = (CLASSIC.observe(Reading(*sign * state, 0)).state for sign in (1, -1))
        assert PROBLEM.symmetry.states[box] == image
    assert TASK.build(Body(), TASK.settings(position_edges_m=[1]), None)[1].symmetry is None


@pytest.mark.parametrize(
    ("position_m", "angle_deg", "failed"),
    [(2.39, 11.9, False), (-2.41, 0, True), (2.41, 0, True), (0, -12.1, True)],
)
def test_it_fails_past_2_4_m_or_12_degrees(position_m, angle_deg, failed):
    reading = Reading(position_m, 0, math.radians(angle_deg), 0, 0)
    assert CLASSIC.judge(None, reading) == (-failed, failed)
