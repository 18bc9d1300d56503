"""Stumpy's scores: metres forward per 100 moves, frozen, from a fresh pose."""

import time
from functools import partial

from common import over_seeds, report, spread

from trundle.launch import Launch, run, train

LEARNERS = ("certainty-equivalent", "sweeping", "one-backup", "q")
MOVES = (*range(10, 300, 10), *range(300, 3001, 50))
BULLET_TRIALS = 3
TIMED_MOVES = 2_000_000


def learned(launch: Launch, moves: int, seed: int) -> float:
    trials = BULLET_TRIALS if launch.backend == "bullet" else None
    return train(launch, steps=moves, seed=seed, trials=trials, out=None).score


def transferred(seed: int) -> float:
    policy = train("stumpy", seed=seed, trials=0, out=None).learned
    return run(
        Launch("stumpy", backend="bullet"), policy=policy, seed=seed, trials=BULLET_TRIALS, out=None
    ).score


def moves_per_s(launch: Launch) -> float:
    train(launch, steps=1, trials=0, out=None)  # Compiles, here and for the workers.
    start_s = time.process_time()
    train(launch, steps=TIMED_MOVES, trials=0, out=None)
    return TIMED_MOVES / (time.process_time() - start_s)


def moves_to_reach(score: float, launch: Launch) -> int | None:
    """Return the fewest of `MOVES` after which the mean over the seeds is this good."""
    means = (over_seeds(partial(learned, launch, moves)).mean() for moves in MOVES)
    return next((moves for moves, mean in zip(MOVES, means, strict=True) if mean >= score), None)


def main() -> None:
    best = train("stumpy", trials=0, out=None).exact["best_score"]
    report("the best gait", f"{best:.3f}")
    random = Launch("stumpy", controller="random")
    report("random", spread(over_seeds(partial(learned, random, 1)), 3))
    for controller in LEARNERS:
        launch = Launch("stumpy", controller=controller)
        report(f"{controller}: million moves per CPU second", f"{moves_per_s(launch) / 1e6:.2f}")
        scores = over_seeds(partial(learned, launch, 300))
        report("  after 300 moves", f"{spread(scores, 3)}   {scores.mean() / best:.1%} of the best")
        report("  moves to 90% of the best", str(moves_to_reach(0.9 * best, launch)))

    from_fast = over_seeds(transferred)
    at_home = over_seeds(partial(learned, Launch("stumpy", backend="bullet"), 2000))
    report("in bullet, after 300 moves in fast", spread(from_fast, 3))
    report("in bullet, after 2,000 moves there", spread(at_home, 3))
    report("  the first against the second", f"{from_fast.mean() / at_home.mean():.0%}")


if __name__ == "__main__":
    main()
