"""The CPU time of a call, and the cost of a whole command."""

import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

from benchmarks.harness.sections import ROOT

TRUNDLE = Path(sys.executable).with_name("trundle")
FEWEST_STEPS, MOST_GROWTH = 20, 10


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float  # Of the command and of the processes that it waited for.
    memory_mb: float  # Linux starts this at the caller's own peak, so keep the caller small.
    output: str


@contextmanager
def scratch() -> Iterator[Path]:
    with TemporaryDirectory(prefix="trundle-bench-") as folder:
        yield Path(folder)


def cost(command: list[str | Path], folder: Path, **environment: str) -> Cost:
    with TemporaryFile("w+") as printed:
        started_s = time.monotonic()
        with subprocess.Popen(
            command, cwd=folder, env=os.environ | environment, stdout=printed, stderr=printed
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.monotonic() - started_s
        printed.seek(0)
        output = printed.read()
    if status:
        raise RuntimeError(f"{shlex.join(map(str, command))[:200]} failed:\n{output}")
    return Cost(wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, output)


def trundle(arguments: str, folder: Path, **environment: str) -> Cost:
    return cost([TRUNDLE, *shlex.split(arguments)], folder, **environment)


def cpu_s(work: Callable[[], object]) -> float:
    started_s = time.process_time()
    work()
    return time.process_time() - started_s


def rates(take: Callable[[int], object], seconds: float, rounds: int) -> list[float]:
    """Return the steps per CPU second of `take(steps)`, over rounds of about that long each.

    The time that it needs for one step is taken off, as its set-up.
    """
    steps = FEWEST_STEPS
    take(steps)  # Compiles.
    set_up_s = cpu_s(partial(take, 1))
    seconds = max(seconds, 2 * set_up_s)  # Or the set-up's noise would swamp the steps.
    while (took_s := cpu_s(partial(take, steps)) - set_up_s) < 0.6 * seconds:
        steps = round(steps * seconds / max(took_s, seconds / MOST_GROWTH))
    later_s = [cpu_s(partial(take, steps)) - set_up_s for _ in range(rounds - 1)]
    return [steps / each_s for each_s in (took_s, *later_s)]


def gymnasium_loop_rates(rounds: int) -> list[float]:
    command = [sys.executable, ROOT / "benchmarks" / "gymnasium_q.py"]
    return [float(subprocess.check_output(command)) for _ in range(rounds)]
