"""Saving, loading and the other commands.

Files are those of 20,000 decisions in `fast`. Resuming is `train(resume=RUN, steps=1)`, so it also
saves a new run. RUN is 500 decisions of the pusher in PyBullet, with their step log.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import Table, on_every_core, spread
from benchmarks.harness.timing import scratch, trundle
from trundle.launch import Launch, load_policy, train

LAUNCHES = ("pusher", "pusher-best", "cartpole", "stumpy", "menace", "backgammon", "helicopter")
COMMANDS = (
    "run pusher --policy RUN",
    "train pusher --from RUN",
    "train pusher --backend bullet --resume RUN --steps 1 --trials 0",
    "replay RUN",
    "replay RUN --controller hamming",
    "export RUN --out tables",
    "list",
    "schema",
    "calibrate cartpole-arduino --port emulator",
    "calibrate stumpy-arduino --port emulator",
    "calibrate pusher-arduino --port emulator --set world.boxes=0",
)


def wall_ms(work: Callable[[], object]) -> str:
    """Wall time, since the wait for the disk is much of it."""
    work()
    times_ms = []
    for _ in range(5):
        started_s = time.perf_counter()
        work()
        times_ms.append(1000 * (time.perf_counter() - started_s))
    return spread(times_ms, 1)


def file_row(launch: str) -> list[str]:
    with scratch() as folder:
        unscored = partial(train, launch, trials=0, out=folder, report=False)
        result = unscored(steps=20_000)
        return [
            f"`{launch}`",
            f"{result.policy.stat().st_size / 1000:,.0f}",
            wall_ms(partial(result.learned.save, folder / "copy.safetensors")),
            wall_ms(partial(load_policy, result.policy)),
            wall_ms(partial(unscored, resume=result.run_dir, steps=1)),
        ]


def command_s(run: Path, command: str) -> float:
    with scratch() as folder:
        return trundle(command.replace("RUN", str(run)), folder).cpu_s


def command_row(run: Path, command: str) -> list[str]:
    command_s(run, command)  # Compiles.
    return [f"`trundle {command}`", spread((command_s(run, command) for _ in range(2)), 1)]


def tables(quick: bool) -> Iterator[Table]:
    rows = on_every_core(file_row, LAUNCHES[:1] if quick else LAUNCHES)
    yield Table(["launch", "policy, kB", "save, ms", "load, ms", "resume, ms"], rows)
    with scratch() as folder:
        run = train(Launch("pusher", "bullet"), steps=500, trials=0, out=folder, report=False)
        rows = on_every_core(partial(command_row, run.run_dir), COMMANDS[:4] if quick else COMMANDS)
    yield Table(["whole command", "CPU seconds"], rows)
