"""The Create 2 learning from nothing through its driver and emulator, against random moves."""

import sys
from functools import partial

from common import over_seeds, report, spread

from trundle.launch import Launch, run, train

DECISIONS = 1000
EMULATOR = {"port": "emulator"}


def learned(where: dict, settings: dict, seed: int) -> float:
    launch = Launch("pusher-create2", **where, settings=settings)
    return train(launch, steps=DECISIONS, seed=seed, out=None).score


def fixed(where: dict, controller: str, seed: int) -> float:
    return run(Launch("pusher-create2", **where, controller=controller), seed=seed, out=None).score


def main(seeds: int) -> None:
    for name, where, count in (("emulator", EMULATOR, seeds), ("fast", {}, 20)):
        scores = over_seeds(partial(learned, where, {}), count)
        random = over_seeds(partial(fixed, where, "random"), count)
        report(f"{name}: {DECISIONS} decisions, {count} seeds", spread(scores))
        report("  random", spread(random))
        report("  times random", f"{scores.mean() / random.mean():.1f}")
    report("  hand-coded", spread(over_seeds(partial(fixed, {}, "hand-coded"))))
    for surfaces in ("box", "wall"):
        black = {f"world.{surfaces}_reflectance": 0.02}
        report(f"  {black}", spread(over_seeds(partial(learned, {}, black))))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
