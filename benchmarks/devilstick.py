"""The devil stick: trials to 1,000 hits, and the frozen policy's hits against the baselines'."""

import time

import numpy as np
from common import report, spread

from trundle.launch import Launch, run, train

SEEDS = range(20)
VARIANTS = {
    "lwr": {},
    "lwr, half the noise": {"world.impulse_noise": 0.01, "world.offset_noise_m": 0.001},
    "lwr, 0.2 s between hits": {"world.throw_s": 0.2},
    "lwr, a stick of 200 g": {"robot.mass_kg": 0.2},
    "one plane for all hits": {"controller.bandwidth": 100},
}


def main() -> None:
    train("devilstick", steps=10, trials=0, out=None)  # Compiles, and imports scipy.
    for name, settings in VARIANTS.items():
        launch, start_s = Launch("devilstick", settings=settings), time.process_time()
        results = [train(launch, seed=seed, out=None) for seed in SEEDS]
        each_s = (time.process_time() - start_s) / len(SEEDS)
        solved = [result.solved_at_trial for result in results if result.solved_at_trial]
        report(f"{name}: seeds that reach 1,000 hits", f"{len(solved)} of {len(SEEDS)}")
        report("  their trials to that", f"{spread(solved, 1)}, at most {max(solved)}")
        report("  hits, frozen", spread((result.score for result in results), 0))
        report("  CPU seconds to train and score", f"{each_s:.2f}")
    for controller in ("hand-coded", "random"):
        launch = Launch("devilstick", controller=controller)
        hits = np.array([run(launch, seed=seed, out=None).history["steps"] for seed in SEEDS])
        report(f"{controller}: hits", f"{spread(hits.mean(axis=1), 1)}, at most {hits.max():.0f}")


if __name__ == "__main__":
    main()
