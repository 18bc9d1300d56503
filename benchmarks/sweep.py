"""Times 100 short runs on one core and on two, and looks for compiling. Linux only."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from trundle.robot import kernel

TRUNDLE = Path(sys.executable).with_name("trundle")
SWEEP = "sweep pusher --vary controller.gamma=0.3,0.4,0.5,0.6,0.7 --seeds"


def timed_s(cores, seeds, steps=2000):
    with TemporaryDirectory() as folder:
        started_s = time.perf_counter()
        subprocess.run(
            [TRUNDLE, *SWEEP.split(), str(seeds), "--steps", str(steps), "--out", folder],
            check=True,
            capture_output=True,
            preexec_fn=lambda: os.sched_setaffinity(0, cores),
        )
        return time.perf_counter() - started_s


def cached():
    files = Path(kernel.__file__).with_name("__pycache__").glob("*.nbc")
    return {path: path.stat().st_mtime_ns for path in files}


if __name__ == "__main__":
    two = sorted(os.sched_getaffinity(0))[:2]
    timed_s(two[:1], 1)  # Fills the cache.
    before = cached()
    for steps in (2000, 10_000):
        one_s, two_s = timed_s(two[:1], 20, steps), timed_s(two, 20, steps)
        print(
            f"{steps} steps: one core {one_s:.1f} s, two {two_s:.1f} s: {one_s / two_s:.2f} times"
        )
    print(f"loops compiled by workers: {len(cached().items() - before.items())}")
