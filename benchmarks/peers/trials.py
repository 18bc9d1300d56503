"""Trials to balance a pole.

The first trial that lasts 10,000 steps, with `CartPole-v1`'s masses, limits and starts. The
Gymnasium loop runs as it is timed above, and again with the settings that were tuned for Trundle's
`q`. Over 10 seeds; one that has not balanced after 500 trials counts as 500.
"""

from collections.abc import Iterator
from functools import partial
from statistics import fmean

import gymnasium
import numpy as np

from benchmarks.gymnasium_q import box
from benchmarks.harness import Table, over_seeds, spread
from trundle.launch import Launch, train

BALANCED_STEPS, MOST_TRIALS = 10_000, 500
SETTINGS = {"robot.pole_mass_kg": 0.1, "train.trials": MOST_TRIALS, "train.hold_trials": 1}


def gymnasium_loop(epsilon: float, alpha: float, gamma: float, seed: int) -> int | None:
    env = gymnasium.make("CartPole-v1", max_episode_steps=BALANCED_STEPS)
    q, rng = np.zeros((162, 2)), np.random.default_rng(seed)
    env.reset(seed=seed)
    for trial in range(1, MOST_TRIALS + 1):
        state, failed = box(env.reset()[0]), False
        while not failed:
            action = int(rng.integers(2) if rng.random() < epsilon else q[state].argmax())
            observation, _, failed, balanced, _ = env.step(action)
            if balanced:
                return trial
            after = box(observation)
            target = -1.0 if failed else gamma * q[after].max()
            q[state, action] += alpha * (target - q[state, action])
            state = after
    return None


def trundle(file: str, controller: str, seed: int) -> int | None:
    launch = Launch(file, controller=controller, settings=SETTINGS)
    return train(launch, seed=seed, trials=0, out=None).solved_at_trial


LEARNERS = {
    "The Gymnasium loop": partial(gymnasium_loop, 0.1, 0.1, 0.99),
    "The same, tuned": partial(gymnasium_loop, 0, 0.35, 0.999),
    "`trundle train cartpole`: BOXES": partial(trundle, "cartpole", "boxes"),
    "The same with `--controller lqr`": partial(trundle, "cartpole", "lqr"),
}


def tables(quick: bool) -> Iterator[Table]:
    seeds = 2 if quick else 10
    solved = {name: over_seeds(learner, seeds) for name, learner in LEARNERS.items()}
    trials = {name: [trial or MOST_TRIALS for trial in solved[name]] for name in solved}
    tuned = fmean(trials["The same, tuned"])
    rows = [
        [
            name,
            f"{sum(map(bool, solved[name]))} of {seeds}",
            spread(trials[name], 1),
            f"{tuned / fmean(trials[name]):.1f}",
        ]
        for name in LEARNERS
    ]
    yield Table(["learner", "seeds that balance", "trials", "times fewer than tuned"], rows)
