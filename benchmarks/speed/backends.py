"""Every backend, by each way in.

The rate of `train()` with each launch file's own controller, and with a step log on every backend
but `fast`; the CPU seconds that `trundle train` adds to the same run, for starting Python, saving
and the report; and the rate of the Gymnasium environment with random actions. Hardware launch
files have flaws switched on. Their emulators run the real drivers, on a simulated clock.
"""

from collections.abc import Iterator
from functools import partial
from statistics import fmean

import gymnasium
import numpy as np

import trundle.launch.gym
from benchmarks.harness import Table, on_every_core, timing
from benchmarks.harness.figures import abridged
from benchmarks.harness.stepping import random_actions, stepping, training, training_whole_trials
from benchmarks.harness.timing import Take, cpu_s, rates, scratch
from trundle.launch import Launch, catalogue

gymnasium.register_envs(trundle.launch.gym)

ROUNDS, ROUND_S = 3, 0.2


def cases() -> Iterator[tuple[str, str]]:
    """Yield each rig's launch on all its backends, and each robot's in `fast` and emulated."""
    for launch in catalogue()["launches"]:
        if launch["driver"]:
            yield from ((launch["name"], place) for place in ("fast", "emulator"))
        elif launch["name"] == launch["rig"]:
            yield from ((launch["name"], backend) for backend in launch["backends"])


def playing(env: gymnasium.Env) -> Take:
    """Like `stepping`, for a game, in which an illegal move would end the episode."""
    masks, rng = env.unwrapped.action_masks, np.random.default_rng(0)

    def take(steps: int) -> int:
        for chance in rng.random(steps):
            legal = masks().nonzero()[0]
            _, _, terminated, truncated, _ = env.step(legal[int(chance * len(legal))])
            if terminated or truncated:
                env.reset()
        return steps

    return take


def environment_rates(name: str, place: str) -> list[float]:
    with gymnasium.make(f"trundle/{name}-{place}-v0".replace("-fast", "")) as env:
        _, info = env.reset(seed=0)
        take = playing(env) if "action_mask" in info else stepping(env, random_actions(env, 2000))
        return rates(take, ROUND_S, ROUNDS)


def row(case: tuple[str, str]) -> list[str]:
    name, place = case
    option = "port" if place == "emulator" else "backend"
    launch, logged = Launch(name, **{option: place}), place != "fast"
    with scratch() as folder:
        take = training(launch, folder if logged else None)
        trained = rates(take if logged else training_whole_trials(launch), ROUND_S, ROUNDS)
        steps = round(ROUND_S * fmean(trained))
        command = f"train {name} --{option} {place} --steps {steps} --trials 0"
        added_s = timing.trundle(command, folder).cpu_s - cpu_s(partial(take, steps))
    stepped = environment_rates(name, place)
    return [f"`{name}`", place, abridged(trained), f"{added_s:.1f}", abridged(stepped)]


def tables(quick: bool) -> Iterator[Table]:
    chosen = [("menace", "fast"), ("cartpole-arduino", "emulator")] if quick else cases()
    columns = ["launch", "backend", "`train()`", "the command adds, s", "Gymnasium"]
    yield Table(columns, on_every_core(row, chosen))
