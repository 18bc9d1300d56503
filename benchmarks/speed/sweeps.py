"""Sweeps.

Wall seconds for `trundle sweep` to train and score the pusher 100 times, held to one core and to
two. The short sweep is timed twice.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from benchmarks.harness import Table, at_least, spread, target
from benchmarks.harness.timing import scratch, trundle

SWEEP = "sweep pusher --vary controller.gamma=0.3,0.4,0.5,0.6,0.7"
ROUNDS = {2000: 2, 10_000: 1}  # By the decisions in a run.


def sweep_s(folder: Path, cores: list[int], seeds: int, steps: int) -> float:
    os.sched_setaffinity(0, cores)  # The command inherits it.
    command = f"{SWEEP} --seeds {seeds} --steps {steps}"
    return trundle(command, folder, NUMBA_CACHE_DIR=str(folder / "cache")).wall_s


def cached(folder: Path) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in (folder / "cache").rglob("*.nbc")}


def tables(quick: bool) -> Iterator[Table | str]:
    two, seeds, rows = sorted(os.sched_getaffinity(0))[:2], 2 if quick else 20, []
    with scratch() as folder:
        sweep_s(folder, two[:1], 1, 100)  # Fills the cache.
        before = cached(folder)
        for steps, rounds in ({2000: 1} if quick else ROUNDS).items():
            one_s, two_s = (
                [sweep_s(folder, cores, seeds, steps) for _ in range(rounds)]
                for cores in (two[:1], two)
            )
            gain = fmean(one_s) / fmean(two_s)
            figures = spread(one_s, 1), spread(two_s, 1), f"{gain:.2f}"
            rows.append([f"{steps:,}", *figures, at_least(gain, 1.7)])
        again = len(cached(folder).items() - before.items())
    yield Table(["decisions in a run", "one core", "two cores", "gain", "target"], rows)
    outcome = target("none", not again)
    yield f"Workers compiled {again} of the {len(before)} cached functions again ({outcome})."
