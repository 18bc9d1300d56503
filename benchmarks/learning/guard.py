"""Guarded learning.

[Guarded](guard.md) and unguarded runs in `fast` start from the same policy and take the same number
of decisions, the guard's checks included. Scores are of the saved policies on the same fresh
starts, in steps survived or metres per 100 decisions, over 20 seeds. A seed is *safe* if it ends
within 10% of its deployed policy, or above it.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from benchmarks.harness import Table, at_least, over_seeds, spread
from benchmarks.learning.runs import run, share, train
from trundle.launch import Launch

SAFE_SHARE, SAFE_SEEDS_SHARE, KEPT_PERCENT = 0.9, 0.95, 80


class Case(NamedTuple):
    name: str
    file: str
    controller: str
    deployed_steps: int | None  # Of training before the change. None: the launch file's end.
    change: dict[str, object]
    budgets: tuple[int | None, ...]  # None: no --steps, so the checks come on top.
    scored_trials: int = 200


class Scores(NamedTuple):
    """Of one seed, or arrays of them for all the seeds."""

    deployed: float
    unguarded: float
    guarded: float


HASTY = {"controller.alpha": 1.0, "controller.rate": "constant"}
EXPLORING = {"controller.exploration": "epsilon-greedy"}
ASKED, NEVER = {"world.resets": "when-asked"}, {"world.resets": "never"}
LATE, LATER = {"world.delay_s": 0.02}, {"world.delay_s": 0.04}
UNFORESEEN = LATE | {"robot.pushes_in_flight": 0}
LONG_POLE, TALL = {"robot.pole_half_length_m": 2}, {"robot.shoulder_z_m": 0.08}
PUSHER, PIONEER = ("pusher", "additive"), ("pusher-pioneer", "additive")

DEGRADING = [
    Case("cart-pole q, unforeseen delay", "cartpole-classic", "q", None, UNFORESEEN, (20_000,)),
    Case("cart-pole q, alpha 1, exploring", "cartpole", "q", None, HASTY | EXPLORING, (200_000,)),
    Case("pusher, alpha 0.5", *PUSHER, 2000, HASTY | {"controller.alpha": 0.5}, (10_000,)),
    Case("pusher, alpha 1", *PUSHER, 2000, HASTY, (2000, 10_000)),
    Case("pusher, barely trained, alpha 1", *PUSHER, 100, HASTY, (10_000,)),
    Case("pusher, alpha 1, put back when asked", *PUSHER, 2000, HASTY | ASKED, (10_000,)),
    Case("pusher, alpha 1, never put back", *PUSHER, 2000, HASTY | NEVER, (10_000,)),
]
HELPING = [
    Case("cart-pole lqr, longer pole", "cartpole", "lqr", None, LONG_POLE, (30_000,), 20),
    Case("cart-pole boxes, 40 ms", "cartpole", "boxes", None, LATER, (30_000,), 20),
    Case("cart-pole q, 40 ms", "cartpole", "q", None, LATER, (100_000,), 20),
    Case("cart-pole boxes, 20 ms", "cartpole", "boxes", None, LATE, (300_000,), 20),
    Case("stumpy, taller", "stumpy", "certainty-equivalent", None, TALL, (900, 2000), 20),
    Case("pusher, barely trained", *PUSHER, 100, {}, (None, 2000, 5000, 10_000)),
    Case("pusher, barely trained, put back when asked", *PUSHER, 100, ASKED, (10_000,)),
    Case("pusher, barely trained, never put back", *PUSHER, 100, NEVER, (10_000,)),
    Case("Pioneer, barely trained, put back when asked", *PIONEER, 100, ASKED, (1000, 5000)),
]


def measure(case: Case, seed: int) -> list[Scores]:
    """Return the scores for each budget."""
    file, trials = case.file, case.scored_trials
    at_home = Launch(file, controller=case.controller)
    policy = train(at_home, steps=case.deployed_steps, trials=0, seed=seed).learned
    fresh = {key: value for key, value in case.change.items() if key != "world.resets"}
    deployed = run(Launch(file, settings=fresh), policy=policy, trials=trials, seed=seed).score

    def learned(steps: int | None, guard: bool) -> float:
        launch = Launch(file, settings=case.change)
        result = train(
            launch, start_from=policy, steps=steps, trials=trials, guard=guard, seed=seed
        )
        return result.score

    return [Scores(deployed, learned(steps, False), learned(steps, True)) for steps in case.budgets]


def measured(cases: list[Case], seeds: int) -> Iterator[tuple[list[str], Scores]]:
    """Yield the first cells of each row, and its scores."""
    for case in cases:
        by_budget = np.array(over_seeds(partial(measure, case), seeds)).transpose(1, 2, 0)
        digits = 0 if case.file.startswith("cartpole") else 2
        for steps, scores in zip(case.budgets, by_budget, strict=True):
            decisions = f"{steps:,}" if steps else "the file's, and the checks"
            yield [case.name, decisions, *(spread(s, digits) for s in scores)], Scores(*scores)


def safe(saved: np.ndarray, deployed: np.ndarray) -> int:
    return int(np.sum(saved >= SAFE_SHARE * deployed))


def tables(quick: bool) -> Iterator[Table]:
    seeds = 2 if quick else 20
    degrading, helping = (DEGRADING[:1], HELPING[:1]) if quick else (DEGRADING, HELPING)
    columns = ["case", "decisions", *Scores._fields]

    rows = []
    for cells, (deployed, unguarded, guarded) in measured(degrading, seeds):
        safe_seeds = safe(guarded, deployed)
        aim = at_least(safe_seeds, SAFE_SEEDS_SHARE * seeds)
        rows.append([*cells, safe(unguarded, deployed), safe_seeds, aim])
    yield Table(
        [*columns, "safe unguarded", "safe guarded", "target"], rows, "Where learning can harm:"
    )

    rows = []
    for cells, (deployed, unguarded, guarded) in measured(helping, seeds):
        kept = share(guarded - deployed, unguarded - deployed)
        aim = at_least(kept.percent, KEPT_PERCENT, "%")
        rows.append([*cells, safe(guarded, deployed), kept, aim])
    yield Table([*columns, "safe guarded", "gain kept", "target"], rows, "Where learning helps:")
