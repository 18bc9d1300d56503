"""The actor-critic and its network, against calculus and a task with a known answer."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trundle.controllers import Ending, Transition
from trundle.controllers.learning.actor_critic import ActorCriticSettings
from trundle.controllers.learning.adam import adam


class AsGiven:
    """The observation is the features."""

    def __init__(self):
        self.described = 0

    def describe(self, observation, features):
        self.described += 1
        features[:] = observation

    def reward(self, task_reward):
        return task_reward


def learner(inputs, actions, seed=0, **chosen):
    rng = np.random.default_rng(seed)
    return ActorCriticSettings(**chosen).controller(AsGiven(), inputs, actions, rng)


def log_chances_and_value(weights, state):
    """The same network, written out in doubles."""
    to_first, to_second, to_outputs = np.split(weights, np.cumsum([len(state), weights.shape[1]]))
    outputs = to_outputs @ np.maximum(np.maximum(state @ to_first, 0) @ to_second, 0)
    return outputs[:-1] - np.logaddexp.reduce(outputs[:-1]), outputs[-1]


@settings(max_examples=12)
@given(st.integers(0, 10**6), st.floats(0, 0.99), st.floats(0, 1), st.booleans(), st.booleans())
def test_traces_sum_to_the_gradient_of_the_forward_view(seed, gamma, decay, fails, acts):
    chosen = {"gamma": gamma, "trace_decay": decay, "critic_weight": 0.7, "entropy_weight": 0.1}
    agent = learner(3, 2, seed, units=4, **chosen)
    rng = np.random.default_rng(seed)
    agent.network.weights[:] = rng.normal(0, 0.6, agent.network.weights.shape)
    weights = agent.network.weights.astype(float)
    states, actions, rewards = rng.normal(size=(5, 3)), rng.integers(2, size=4), rng.random(4)
    for t in range(4):
        if acts:  # A learner that is fed a log never does.
            agent.act(states[t], True)
        agent.learn(Transition(states[t], actions[t], rewards[t], states[t + 1], fails and t == 3))
    assert agent.features.described == len(states)

    log_chances, values = zip(*(log_chances_and_value(weights, s) for s in states), strict=True)
    advantages, future = np.zeros(4), 0.0 if fails else values[4]
    for t in reversed(range(4)):
        lambda_return = rewards[t] - 0.1 * log_chances[t][actions[t]] + gamma * future
        advantages[t] = lambda_return - values[t]
        future = (1 - decay) * values[t] + decay * lambda_return

    def objective(weights):
        outputs = [log_chances_and_value(weights, state) for state in states[:4]]
        return advantages @ [p[a] + 0.7 * v for (p, v), a in zip(outputs, actions, strict=True)]

    nudges = 1e-6 * np.eye(weights.size).reshape(-1, *weights.shape)
    slopes = [(objective(weights + nudge) - objective(weights - nudge)) / 2e-6 for nudge in nudges]
    assert agent.gradient.ravel() == pytest.approx(slopes, rel=1e-3, abs=1e-4)


def test_it_gives_up_a_small_reward_for_a_later_one_and_learns_its_worth():
    """In the first of three states, action 0 pays 0.3 and ends. Else the last state pays 1."""
    chosen = {"alpha": 0.02, "batch_steps": 20, "cooling_steps": 2500, "entropy_weight": 0}
    agent, states = learner(3, 2, units=8, gamma=0.9, **chosen), np.eye(4, 3)
    while agent.steps_learned[0] < 2500:
        for at in range(3):
            action = agent.act(states[at], True)
            quits = at == 0 and action == 0
            reward = 0.3 if quits else float(at == 2)
            agent.learn(Transition(states[at], action, reward, states[at + 1], quits or at == 2))
            if quits:
                break
        agent.end_trial(Ending.FAILED)
    assert agent.act(states[0], False) == 1
    assert agent.chances[1] > 0.95
    assert agent.value() == pytest.approx(0.9**2, abs=0.05)


def test_it_explores_by_the_softmax_and_otherwise_takes_the_likeliest():
    agent, wanted = learner(1, 3, units=1), [0.2, 0.5, 0.3]
    agent.network.weights[:, 0] = [1, 1, *np.log(wanted), 0]
    drawn = np.bincount([agent.act([1], True) for _ in range(3000)]) / 3000
    assert drawn == pytest.approx(wanted, abs=0.03)
    assert {agent.act([1], False) for _ in range(20)} == {1}


def test_adam_steps_by_its_rate_whatever_the_size_of_a_steady_gradient():
    weights = np.zeros((1, 3), np.float32)
    optimiser = adam(weights)
    for _ in range(5):
        optimiser.ascend(weights, np.float32([[1000, -0.001, 0]]), 0.1)
    assert weights[0] == pytest.approx([0.5, -0.5, 0], abs=1e-4)
