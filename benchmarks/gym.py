"""Measures Gymnasium in both directions. Name any of speed, check and learning, or get all."""

import sys
import time
import warnings

import gymnasium
import matplotlib
import numpy as np
from common import report, spread
from gymnasium.utils.env_checker import check_env

import trundle.launch.gym
from trundle.launch import Launch, train
from trundle.launch.config.config import configure

IR_SIM_STEPS_PER_S = 2400  # ir-sim 2.12: one robot with 8 beams, touching nothing.
TOY_TEXT = ("FrozenLake-v1", "Taxi-v4", "CliffWalking-v1")

gymnasium.register_envs(trundle.launch.gym)


def steps_per_s(env: gymnasium.Env, steps: int) -> float:
    """Take random actions, drawn beforehand, and reset at the end of each episode."""
    actions = np.random.default_rng(0).integers(env.action_space.n, size=steps).tolist()
    env.reset(seed=0)
    started_s = time.process_time()
    for action in actions:
        _, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            env.reset()
    return steps / (time.process_time() - started_s)


def speed(rounds: int = 7) -> None:
    steps = {"CartPole-v1": 10_000, "trundle/cartpole-v0": 50_000, "trundle/pusher-v0": 10_000}
    envs = {name: gymnasium.make(name) for name in steps}
    for env in envs.values():
        steps_per_s(env, 200)  # Compiles.
    rates = [[steps_per_s(envs[name], steps[name]) for name in steps] for _ in range(rounds)]
    theirs, cart_pole, pusher = np.array(rates).T
    for name, rate in zip(steps, (theirs, cart_pole, pusher), strict=True):
        report(f"{name}, steps per CPU second", f"{np.median(rate):,.0f}")
    report("our cart-pole, times CartPole-v1", f"{np.median(cart_pole / theirs):.1f}")
    report("our pusher, times ir-sim", f"{np.median(pusher) / IR_SIM_STEPS_PER_S:.0f}")


def check() -> None:
    """Put every id that needs no real robot through `check_env`. A warning is an error."""
    matplotlib.use("agg")
    specs = [spec for spec in gymnasium.registry.values() if spec.namespace == "trundle"]
    simulated = [spec for spec in specs if not spec.nondeterministic]
    for spec in simulated:
        with gymnasium.make(spec) as env, warnings.catch_warnings(action="error"):
            check_env(env)
    report("ids that pass check_env", f"{len(simulated)}")


def best_return(name: str, steps: int) -> float:
    """Return the greatest mean return within a time limit, from the environment's own table."""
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


def learning(seeds: int = 20) -> None:
    for name in TOY_TEXT:
        best = best_return(name, configure(Launch(f"gym:{name}")).train.trial_steps)
        scores = [train(f"gym:{name}", seed=seed, out=None).score for seed in range(seeds)]
        report(name, f"{spread(scores, 3)}, worst seed {min(scores):.3f}, optimum {best:.3f}")


if __name__ == "__main__":
    measures = {"speed": speed, "check": check, "learning": learning}
    for name in sys.argv[1:] or measures:
        measures[name]()
