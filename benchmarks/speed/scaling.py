"""At ten times the size.

CPU seconds and peak memory of whole commands, run once at each size. Growth is the ratio of the two
times, once that of a tiny job is taken from both. It is about 10 if time follows the size, and the
target leaves room for noise. Grids have random walls, and rooms grow with their boxes.
"""

import math
import random
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import Table, at_most, on_every_core
from benchmarks.harness.timing import Cost, scratch, trundle

TINY = 0.001  # Of the usual size.
NOISE_S = 0.2  # A job that adds less to start-up counts as adding this.
MOST_GROWTH, MOST_MEMORY_GROWTH = 15, 1.5


class Job(NamedTuple):
    what: str  # With a place for the usual size.
    size: int
    arguments: Callable[[int], str]  # RUN is the run folder of the first job in its list.
    steps: int = 0  # Where it is the world that grows.

    def command(self, scale: float, folder: Path) -> str:
        text = self.arguments(math.ceil(self.size * scale))
        if self.steps:
            text += f" --steps {math.ceil(self.steps * min(scale, 1))}"
        if "--steps" in text:
            text += " --trials 0"
        return text.replace("RUN", str(next(folder.glob("runs/*"), "")))


def room(backend: str, boxes: int) -> str:
    side_m = 4 * math.sqrt(max(boxes, 3) / 3)
    world = f"{{boxes={boxes},length_m={side_m:.2f},width_m={side_m:.2f}}}"
    return f"train pusher --controller q --backend {backend} --set world={world}"


def grid(controller: str, cells: int) -> str:
    side, rng = max(2, math.isqrt(cells)), random.Random(0)
    marks = ["S", *rng.choices(".#+-", [180, 18, 1, 1], k=side * side - 2), "+"]
    rows = "\n".join("".join(marks[at : at + side]) for at in range(0, len(marks), side))
    world = f"--set world.gamma=0.95 --set 'world.grid={rows}'"
    return f"train gridworld --controller {controller} {world}"


JOBS = [
    [
        Job("{:,} logged moves, mock", 5000, "train stumpy --backend mock --steps {}".format),
        Job("`replay` of those", 5000, lambda _: "replay RUN"),
        Job("`export` of those", 5000, lambda _: "export RUN"),
        Job("`report` of those", 5000, lambda _: "report RUN"),
    ],
    [Job("{:,} decisions, pusher", 150_000, "train pusher --steps {}".format)],
    [Job("{:,} decisions, cart-pole", 10_000_000, "train cartpole --steps {}".format)],
    [Job("{} boxes, `fast`", 3, partial(room, "fast"), steps=1_000_000)],
    [Job("{} boxes, `bullet`", 3, partial(room, "bullet"), steps=300)],
    [Job("{:,} grid cells, `q`", 1000, partial(grid, "q"), steps=10_000_000)],
    [Job("{:,} grid cells, `sweeping`", 1000, partial(grid, "sweeping"), steps=300_000)],
    [Job("{} seeds, `train`", 3, "train pusher --seeds {}".format)],
    [Job("{} seeds, `sweep`", 30, "sweep pusher --workers 1 --seeds {}".format)],
]


def costs(jobs: list[Job], scale: float) -> list[Cost]:
    with scratch() as folder:
        return [trundle(job.command(scale, folder), folder) for job in jobs]


def rows_of(jobs: list[Job]) -> list[list[str]]:
    costs(jobs, TINY)  # Compiles.
    rows = []
    for job, tiny, usual, large in zip(
        jobs, *(costs(jobs, scale) for scale in (TINY, 1, 10)), strict=True
    ):
        growth = (large.cpu_s - tiny.cpu_s) / max(usual.cpu_s - tiny.cpu_s, NOISE_S)
        memory_growth = large.memory_mb / usual.memory_mb
        rows.append(
            [
                job.what.format(job.size),
                f"{usual.cpu_s:.1f}, {large.cpu_s:.1f}",
                f"{growth:z.1f} ({at_most(growth, MOST_GROWTH)})",
                f"{usual.memory_mb:.0f}, {large.memory_mb:.0f}",
                f"{memory_growth:.2f} ({at_most(memory_growth, MOST_MEMORY_GROWTH)})",
            ]
        )
    return rows


def tables(quick: bool) -> Iterator[Table]:
    rows = [row for rows in on_every_core(rows_of, JOBS[1:2] if quick else JOBS) for row in rows]
    yield Table(["usual size", "seconds: usual, ten times", "growth", "MB", "growth"], rows)
