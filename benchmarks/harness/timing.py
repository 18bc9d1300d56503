"""The CPU time of a call, and the cost of a whole command."""

import gc
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

from benchmarks.harness.sections import ROOT

TRUNDLE = Path(sys.executable).with_name("trundle")
FIRST_COUNT, MOST_GROWTH = 20, 10

Take = Callable[[int], int]  # Takes so many steps or trials, and returns how many steps that was.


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


def rates(take: Take, seconds: float, rounds: int) -> list[float]:
    """Return the steps per CPU second over rounds of about that long, less the set-up."""

    def timed(count: int) -> tuple[float, int]:
        started_s = time.process_time()
        steps = take(count)
        return time.process_time() - started_s, steps

    count = FIRST_COUNT
    take(count)  # Compiles.
    gc.freeze()  # One pass over what the compiler leaves would take as long as a round.
    set_up_s, set_up_steps = min(timed(1), timed(1))
    seconds = max(seconds, 2 * set_up_s)  # Or the set-up's noise would swamp the steps.
    while (took_s := timed(count)[0] - set_up_s) < seconds / 3:
        count = round(count * seconds / max(took_s, seconds / MOST_GROWTH))
    count = max(FIRST_COUNT, round(count * seconds / took_s))
    timings = [timed(count) for _ in range(rounds)]
    return [(steps - set_up_steps) / (each_s - set_up_s) for each_s, steps in timings]


def gymnasium_loop_rates(rounds: int) -> list[float]:
    command = [sys.executable, ROOT / "benchmarks" / "gymnasium_q.py"]
    return [float(subprocess.check_output(command)) for _ in range(rounds)]
