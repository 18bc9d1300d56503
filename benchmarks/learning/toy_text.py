"""Gymnasium's tasks.

The mean return after `trundle train gym:ID` with [default settings](gymnasium.md), over 10 seeds of
1,000 trials. Each optimum is computed from the environment's own table, within its time limit.
"""

import gymnasium
import numpy as np

from benchmarks.harness import Table, at_least, spread, target
from benchmarks.learning.runs import scores, trainings
from trundle.launch import Launch
from trundle.launch.config.config import configure

LEAST_RETURNS = {"FrozenLake-v1": 0.7, "Taxi-v4": None, "CliffWalking-v1": None}


def best_return(name: str, steps: int) -> float:
    """Return the greatest mean return within a time limit, by value iteration."""
    env = gymnasium.make(name).unwrapped
    shape = env.observation_space.n, env.action_space.n
    rows = [
        (np.ravel_multi_index((state, action), shape), *outcome)
        for state, by_action in env.P.items()
        for action, outcomes in by_action.items()
        for outcome in outcomes
    ]
    pairs, chances, successors, rewards, ends = map(np.array, zip(*rows, strict=True))
    values = np.zeros(shape[0])
    for _ in range(steps):
        returns = chances * (rewards + ~ends * values[successors])
        values = np.bincount(pairs, returns).reshape(shape).max(axis=1)
    return float(env.initial_state_distrib @ values)


def tables(quick: bool):
    rows = []
    for name, least in LEAST_RETURNS.items():
        launch = Launch(f"gym:{name}")
        best = best_return(name, configure(launch).train.trial_steps)
        returns = scores(trainings(launch, 1 if quick else 10))
        if least:
            aim = at_least(returns.mean(), least)
        else:
            aim = target("within 5%", returns.mean() >= best - 0.05 * abs(best))
        rows.append((f"`{name}`", spread(returns, 3), f"{returns.min():.3f}", f"{best:.3f}", aim))
    yield Table(("environment", "return", "worst seed", "optimum", "target"), rows)
