"""The model-based learners, as plain Python, against dense arithmetic and a textbook's values."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trundle.controllers import Problem
from trundle.controllers.learning.learner import Step
from trundle.controllers.learning.planning.learners import MODEL_BASED
from trundle.controllers.learning.planning.model import NONE, empty_model
from trundle.controllers.learning.planning.values import HOPEFUL, SOBER, Values
from trundle.robot import InputError
from trundle.robot.arrays import Role, arrays_in

STATES, ACTIONS = 5, 2

a_state, an_action = st.integers(0, STATES - 1), st.integers(0, ACTIONS - 1)
histories = st.lists(
    st.builds(Step, a_state, an_action, st.floats(-1, 1), a_state, st.booleans()), max_size=40
)
every_learner = pytest.mark.parametrize("name", MODEL_BASED)


def learner_named(name, states=STATES, actions=ACTIONS, **settings):
    recipe, problem = MODEL_BASED[name], Problem(actions, states, (), None)
    return recipe.build(problem, np.random.default_rng(0), recipe.settings(**settings)).learner


def solved(history, gamma, optimism=None, known_after=1):
    """Return the utilities of a history's dense maximum-likelihood model, by value iteration."""
    tries, paid = np.zeros((2, STATES, ACTIONS))
    went = np.zeros((STATES, ACTIONS, STATES))
    for state, action, reward, next_state, failed in history:
        tries[state, action] += 1
        paid[state, action] += reward
        went[state, action, next_state] += not failed
    utilities = np.zeros(STATES)
    for _ in range(60):
        q = (paid + gamma * went @ utilities) / np.maximum(tries, 1)
        q[tries < known_after] = -np.inf if optimism is None else optimism
        utilities = np.nan_to_num(q.max(axis=1), neginf=0)
    return utilities


@pytest.mark.parametrize("name", ["certainty-equivalent", "sweeping"])
@given(history=histories)
def test_both_outlooks_solve_the_model_of_any_history(name, history):
    learner = learner_named(name, gamma=0.6, optimism=3, known_after=2, tolerance=1e-5)
    for step in history:
        learner.update(step)
    utilities = learner.values.utilities
    assert utilities[SOBER] == pytest.approx(solved(history, 0.6), abs=1e-4)
    assert utilities[HOPEFUL] == pytest.approx(solved(history, 0.6, 3, 2), abs=1e-4)


def test_one_backup_takes_a_reward_back_one_state_on_each_pass():
    learner = learner_named("one-backup", states=3, gamma=0.5)
    chain = [Step(0, 0, 0.0, 1, False), Step(1, 0, 0.0, 2, False), Step(2, 0, 8.0, 0, True)]
    for expected in ([0, 0, 8], [0, 4, 8], [2, 4, 8]):
        for step in chain:
            learner.update(step)
        assert learner.values.utilities[SOBER].tolist() == expected


def test_sweeping_spends_a_spare_backup_on_the_likeliest_predecessor():
    learner = learner_named("sweeping", gamma=0.5, backups=2)
    for state, next_state in [(0, 3), (0, 4), (1, 3), (2, 3), (2, 4)]:
        learner.update(Step(state, 0, 0.0, next_state, False))
    learner.update(Step(3, 0, 8.0, 3, True))
    assert learner.values.utilities[SOBER].tolist() == [0, 4, 0, 8, 0]


@pytest.mark.parametrize(
    ("name", "budget", "most"),
    [("sweeping", {"backups": 7}, 7), ("certainty-equivalent", {"sweeps": 3}, 3 * STATES)],
)
def test_a_step_costs_no_more_backups_than_its_budget(name, budget, most, monkeypatch):
    learner, outlooks, back_up = learner_named(name, gamma=0.999, **budget), [], Values.back_up
    monkeypatch.setattr(Values, "back_up", lambda *args: outlooks.append(args[1]) or back_up(*args))
    learner.update(Step(0, 0, 1.0, 0, False))  # Solving this would take thousands.
    assert outlooks.count(SOBER) == most


@every_learner
def test_it_finds_the_published_utilities_of_the_four_by_three_world(name):
    cells = [(x, y) for y in (3, 2, 1) for x in (1, 2, 3, 4) if (x, y) != (2, 2)]
    exits, headings = {(4, 3): 1.0, (4, 2): -1.0}, [(0, 1), (1, 0), (0, -1), (-1, 0)]
    learner = learner_named(name, len(cells), 4, gamma=1 - 1e-9, optimism=0)
    for slip in [0, 0, 0, 0, 1, 0, 0, 0, 0, -1] * 4:  # As intended 8 times in 10.
        for state, (x, y) in enumerate(cells):
            for action in range(4):
                east, north = headings[(action + slip) % 4]
                to = cells.index((x + east, y + north)) if (x + east, y + north) in cells else state
                learner.update(Step(state, action, exits.get((x, y), -0.04), to, (x, y) in exits))
    published = [0.812, 0.868, 0.918, 1, 0.762, 0.660, -1, 0.705, 0.655, 0.611, 0.388]
    tolerance = 0.03 if name == "one-backup" else 0.001  # Its values lag behind its model.
    assert learner.values.utilities[SOBER] == pytest.approx(published, abs=tolerance)


@every_learner
def test_it_explores_its_way_through_a_combination_lock(name):
    """One of two actions leads on, and the other back to the start. Chance needs 2^15 steps."""
    learner, state = learner_named(name, states=15, gamma=0.9), 0
    for _ in range(400):
        action = learner.choose(state, True)
        next_state = min(state + 1, 14) if action == state % 2 else 0
        learner.update(Step(state, action, 0.0, next_state, False))
        state = next_state
    assert learner.values.model.tries.all()


@every_learner
def test_the_frozen_policy_shuns_the_untried_and_the_way_to_it(name):
    learner = learner_named(name, optimism=100)
    learner.update(Step(1, 0, -5.0, 0, True))
    learner.update(Step(0, 0, 0.0, 1, False))
    learner.update(Step(0, 1, -1.0, 0, True))
    assert [learner.choose(state, False) for state in (0, 1)] == [1, 0]
    assert [learner.choose(state, True) for state in (0, 1)] == [0, 1]


@given(history=histories)
def test_a_pair_with_too_many_successors_keeps_its_bound_and_its_links(history):
    model, went = empty_model(STATES, 1, width=3, memory=1e9), np.zeros((STATES, STATES))
    for step in history:
        model.record(step._replace(state=step.state % 2, action=0, failed=False))
        went[step.state % 2, step.next_state] += 1
    for state in np.flatnonzero(went.any(axis=1)):
        chances = [model.expected(only, state, 0) for only in np.eye(STATES)]
        assert sum(chances) == pytest.approx(1)
        assert chances == pytest.approx(went[state] / went[state].sum(), abs=1 / 3 + 1e-9)
    for state in range(STATES):
        inbound, edge = [], model.first_inbound[state]
        while edge != NONE and edge not in inbound:
            inbound.append(edge)
            edge = model.next_inbound[edge]
        assert edge == NONE
        assert sorted(inbound) == np.flatnonzero(model.successors == state).tolist()


@every_learner
def test_a_policy_holds_all_of_it_in_memory_that_grows_with_the_states(name):
    small, large = (list(arrays_in(learner_named(name, states))) for states in (100, 1000))
    assert [field for field, _, role in small if role is not Role.LEARNED] == ["visits"]
    assert len({field for field, _, _ in small}) == len(small)
    assert sum(a.nbytes for _, a, _ in large) == 10 * sum(a.nbytes for _, a, _ in small)


@every_learner
def test_too_many_states_are_refused_with_what_fits(name):
    with pytest.raises(InputError, match=rf"1,000,000,000 states are too many.*{name}.*choose q"):
        learner_named(name, states=10**9)


def test_a_rig_changes_the_shared_defaults_and_keeps_each_planners_own():
    patient = MODEL_BASED["sweeping"].with_defaults(gamma=0.999).settings
    settings = patient(backups=3)
    assert (settings.gamma, settings.planner(STATES).backups) == (0.999, 3)
    with pytest.raises(ValueError, match="less than 1"):
        patient(gamma=1)
