"""Guarded against unguarded learning from the same policy, for the same number of decisions.

All in `fast`. The guard's checks are counted in its decisions. Scores are of the saved policies,
on the same fresh starts.
"""

import argparse
from typing import NamedTuple

import numpy as np
from common import report, spread

from trundle.launch import Launch, Operator, run, train


class Case(NamedTuple):
    name: str
    file: str
    controller: str
    deployed_steps: int | None  # Of training before the change. None: the launch file's end.
    change: dict
    budgets: tuple[int | None, ...]  # None: no --steps, so the checks come on top.
    scored_trials: int = 200


class Quiet(Operator):
    def say(self, message: str) -> None:
        pass


HASTY = {"controller.alpha": 1.0, "controller.rate": "constant"}
EXPLORING = {"controller.exploration": "epsilon-greedy"}
ASKED, NEVER = {"world.resets": "when-asked"}, {"world.resets": "never"}
LATE, LATER = {"world.delay_s": 0.02}, {"world.delay_s": 0.04}
UNFORESEEN = LATE | {"robot.pushes_in_flight": 0}
LONG_POLE, TALL = {"robot.pole_half_length_m": 2}, {"robot.shoulder_z_m": 0.08}
PUSHER = "pusher", "additive"

DEGRADING = [
    Case("cart-pole q, unforeseen delay", "cartpole-classic", "q", None, UNFORESEEN, (20_000,)),
    Case("cart-pole q, alpha 1, exploring", "cartpole", "q", None, HASTY | EXPLORING, (200_000,)),
    Case("pusher, alpha 0.5", *PUSHER, 2000, HASTY | {"controller.alpha": 0.5}, (10_000,)),
    Case("pusher, alpha 1", *PUSHER, 2000, HASTY, (10_000,)),
    Case("pusher, alpha 1, put back when asked", *PUSHER, 2000, HASTY | ASKED, (10_000,)),
    Case("pusher, alpha 1, never put back", *PUSHER, 2000, HASTY | NEVER, (10_000,)),
]
HELPING = [
    Case("cart-pole lqr, longer pole", "cartpole", "lqr", None, LONG_POLE, (30_000,), 20),
    Case("cart-pole boxes, 40 ms", "cartpole", "boxes", None, LATER, (30_000,), 20),
    Case("cart-pole q, 40 ms", "cartpole", "q", None, LATER, (100_000,), 20),
    Case("cart-pole boxes, 20 ms", "cartpole", "boxes", None, LATE, (300_000,), 20),
    Case("stumpy, taller", "stumpy", "certainty-equivalent", None, TALL, (2000,), 20),
    Case("pusher, barely trained", *PUSHER, 100, {}, (None, 2000, 5000, 10_000)),
    Case("pusher, barely trained, put back when asked", *PUSHER, 100, ASKED, (10_000,)),
    Case("pusher, barely trained, never put back", *PUSHER, 100, NEVER, (10_000,)),
]


def measure(case: Case, seed: int) -> list[list[float]]:
    """Return, for each budget: the deployed, unguarded and guarded scores, and the guard's work."""
    file, controller, trials = case.file, case.controller, case.scored_trials
    options = {"seed": seed, "out": None, "operator": Quiet()}
    at_home = Launch(file, controller=controller)
    policy = train(at_home, steps=case.deployed_steps, trials=0, **options).learned
    fresh = {key: value for key, value in case.change.items() if key != "world.resets"}
    deployed = run(Launch(file, settings=fresh), policy=policy, trials=trials, **options).score
    launch, rows = Launch(file, settings=case.change), []
    for steps in case.budgets:
        plain, guarded = (
            train(launch, start_from=policy, steps=steps, trials=trials, guard=guard, **options)
            for guard in (False, True)
        )
        work = guarded.guard.frozen_steps / guarded.steps, guarded.guard.requests_for_boxes
        rows.append([deployed, plain.score, guarded.score, *work])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--only", default="", help="the cases whose names contain this")
    args = parser.parse_args()
    seeds = range(args.first_seed, args.first_seed + args.seeds)
    for case in (case for case in DEGRADING + HELPING if args.only in case.name):
        table = np.array([measure(case, seed) for seed in seeds]).transpose(1, 2, 0)
        for steps, (deployed, plain, guarded, frozen, requests) in zip(
            case.budgets, table, strict=True
        ):
            digits = 0 if case.file.startswith("cartpole") else 2
            scores = ", ".join(spread(score, digits) for score in (deployed, plain, guarded))
            safe = " and ".join(str(np.sum(score >= 0.9 * deployed)) for score in (plain, guarded))
            figure = f"deployed, unguarded, guarded: {scores}; within 10% or above: {safe}"
            if case in HELPING:
                figure += f"; gain kept {np.sum(guarded - deployed) / np.sum(plain - deployed):.0%}"
            figure += f"; frozen {frozen.mean():.0%}, requests {requests.mean():.1f}"
            report(f"{case.name}, {steps or 'no --steps'}", figure)


if __name__ == "__main__":
    main()
