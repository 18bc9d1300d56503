import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trundle.controllers import Problem
from trundle.controllers.learning.exploration import exploration
from trundle.controllers.learning.learner import Step
from trundle.controllers.learning.q import Q, QSettings
from trundle.controllers.learning.reuse import replay
from trundle.controllers.learning.settling import settling
from trundle.robot.kernel import native


def learner(states, actions, **settings):
    settings = QSettings(**settings)
    return settings.learner(settings.table(states, actions), np.random.default_rng(0))


@pytest.mark.parametrize("form", [lambda part: part, native], ids=["plain", "compiled"])
def test_a_two_state_example_worked_by_hand(form):
    q = learner(2, 2, alpha=0.5, gamma=0.5)
    update = form(q).update
    for step, table in [
        ((0, 0, 10.0, 1), [[5, 0], [0, 0]]),
        ((1, 1, -10.0, 0), [[5, 0], [0, -3.75]]),
        ((0, 1, 10.0, 0), [[5, 6.25], [0, -3.75]]),
        ((0, 0, 10.0, 0), [[9.0625, 6.25], [0, -3.75]]),
    ]:
        update(Step(*step, failed=False))
        assert q.store.q.tolist() == table


def test_a_failure_has_no_future():
    q = learner(1, 1, alpha=1)
    for _ in range(3):
        q.update(Step(0, 0, 1.0, 0, failed=True))
    assert q.store.q[0, 0] == 1


@given(st.lists(st.floats(-100, 100), min_size=1, max_size=30))
def test_a_rate_of_k_over_k_plus_t_with_k_1_gives_the_mean(rewards):
    q = learner(1, 1, gamma=0, alpha=1, rate="decaying", k=1)
    for reward in rewards:
        q.update(Step(0, 0, reward, 0, failed=False))
    assert q.store.q[0, 0] == pytest.approx(np.mean(rewards), abs=1e-9)


@pytest.mark.parametrize("replays", [0, 3])
@given(seed=st.integers(0, 1000))
def test_it_finds_the_values_that_value_iteration_finds(seed, replays):
    rng = np.random.default_rng(seed)
    leads_to, reward = rng.integers(4, size=(4, 2)), rng.normal(size=(4, 2))
    best = np.zeros((4, 2))
    for _ in range(40):
        best = reward + 0.5 * best[leads_to].max(axis=2)
    q = learner(4, 2, gamma=0.5, alpha=1)
    wrapped = replay(q, replays, 20, rng)
    for state, action in list(np.ndindex(4, 2)) * 15:
        wrapped.update(Step(state, action, reward[state, action], leads_to[state, action], False))
    assert q.store.q == pytest.approx(best, abs=1e-3)


VALUES = [1.0, 3.0, 3.0, 2.0, -np.inf]
SOFTMAX = np.exp(np.divide(VALUES, 2)) / np.exp(np.divide(VALUES, 2)).sum()


@pytest.mark.parametrize(
    ("strategy", "values", "explore", "shares"),
    [
        ("greedy", [0.0] * 5, True, [0.2] * 5),
        ("greedy", VALUES, True, [0, 0.5, 0.5, 0, 0]),
        ("random", VALUES, True, [0.2] * 5),
        ("epsilon-greedy", VALUES, True, [0.06, 0.41, 0.41, 0.06, 0.06]),
        ("boltzmann", VALUES, True, SOFTMAX),
        ("boltzmann", np.add(VALUES, 1e6), True, SOFTMAX),
        ("boltzmann", VALUES, False, [0, 0.5, 0.5, 0, 0]),
        ("random", VALUES, False, [0, 0.5, 0.5, 0, 0]),
    ],
)
def test_each_strategy_chooses_with_its_stated_odds(strategy, values, explore, shares):
    choice = exploration(strategy, 0.3, 2.0, np.random.default_rng(0))
    counts = np.bincount([choice.choose(np.array(values), explore) for _ in range(8000)], None, 5)
    assert counts / 8000 == pytest.approx(shares, abs=0.02)


def settler(only_failure_counts=True):
    recipe = settling(Q).with_defaults(gamma=0, alpha=1, exploration="random", settle_steps=2)
    problem = Problem(2, 1, (), None, only_failure_counts=only_failure_counts)
    return recipe.build(problem, np.random.default_rng(0), recipe.settings()).learner


def test_a_learner_that_has_long_not_failed_is_frozen_until_it_does():
    q, learned = settler(), []
    for reward, failed in (1, False), (2, False), (3, False), (4, True), (5, False):
        while q.choose(0, True) != 1:
            pass
        q.update(Step(0, 1, reward, 0, failed))
        learned.append((q.learner.store.q[0, 1], {q.choose(0, True) for _ in range(30)}))
    assert learned == [(1, {0, 1}), (2, {1}), (2, {1}), (4, {0, 1}), (5, {0, 1})]


def test_another_policys_holding_does_not_freeze_a_learner():
    q = settler()
    for reward in range(1, 6):
        q.update(Step(0, 1 - q.choose(0, True), reward, 0, False))
    assert q.learner.store.q.max() == 5


def test_a_task_with_other_aims_than_not_failing_never_freezes_a_learner():
    q = settler(only_failure_counts=False)
    for reward in range(1, 6):
        q.update(Step(0, q.choose(0, True), reward, 0, False))
    assert q.store.q.max() == 5
