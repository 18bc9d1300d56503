"""Speeds per CPU second, through the whole command, as ratios of the Gymnasium loop in this run."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from bullet_plain import BulletBase, PlainBase, decisions_per_s, metres_per_push
from common import TRUNDLE, report

THROUGHPUT = [
    ("cartpole --controller q", 200_000_000),
    ("cartpole-classic --controller q --set controller.exploration=epsilon-greedy", 200_000_000),
    ("cartpole --backend bullet", 100_000),
    ("pusher --controller q", 20_000_000),
    ("pusher --controller hamming", 20_000_000),
    ("pusher", 500_000),
    ("pusher --controller q --set world={boxes=30,length_m=12,width_m=12}", 5_000_000),
    ("pusher --backend bullet", 5_000),
]


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    memory_mb: float
    folder_mb: float


def cost(arguments: str) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        started_s = time.monotonic()
        command = [*TRUNDLE, *arguments.split()]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = status
        wall_s = time.monotonic() - started_s
        folder_mb = sum(path.stat().st_size for path in Path(folder).rglob("*")) / 1e6
    if status:
        raise SystemExit(f"trundle {arguments} failed")
    return Cost(wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, folder_mb)


def gymnasium_steps_per_s() -> float:
    return float(
        subprocess.check_output([sys.executable, Path(__file__).with_name("gymnasium_q.py")])
    )


def main() -> None:
    peer = max(gymnasium_steps_per_s() for _ in range(3))
    report("the Gymnasium loop, best of three", f"{peer:,.0f} steps/s")
    for launch, steps in THROUGHPUT:
        cost(f"train {launch} --steps 2 --trials 0")  # Fills the compile cache.
        _, cpu_s, memory_mb, folder_mb = cost(f"train {launch} --steps {steps} --trials 0")
        rate = steps / cpu_s
        sizes = f"{memory_mb:.0f} MB, folder {folder_mb:.1f} MB"
        report(f"train {launch}", f"{rate:,.0f}/s = {rate / peer:.3g} x, {sizes}")

    report("a plain 240 Hz PyBullet loop", f"{decisions_per_s(PlainBase):.0f}/s")
    pushes_m = [metres_per_push(kind) for kind in (BulletBase, PlainBase)]
    report("metres per push: bullet, the plain loop", "{:.4f}, {:.4f}".format(*pushes_m))

    report("trundle --help", f"{cost('--help').wall_s:.2f} s")
    for command in ("train pusher", "train pusher --steps 1000000"):
        wall_s, _, memory_mb, _ = cost(command)
        report(f"trundle {command}", f"{wall_s:.2f} s, {memory_mb:.0f} MB")
    with tempfile.TemporaryDirectory() as os.environ["NUMBA_CACHE_DIR"]:
        report("trundle train pusher, compile cache empty", f"{cost('train pusher').wall_s:.1f} s")


if __name__ == "__main__":
    main()
