"""Long runs, through the whole command.

`trundle train`, with start-up, saving and the report counted, twice each and side by side. The
ratio is to the Gymnasium loop, run likewise. The pusher's default learner is built to need few
steps, and replays its memory at each.
"""

from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from benchmarks.harness import Table, at_least, at_most, on_every_core
from benchmarks.harness.figures import abridged, three_digits
from benchmarks.harness.timing import Cost, gymnasium_loop_rates, scratch, trundle

ROUNDS = 2


class Case(NamedTuple):
    launch: str
    steps: int
    least_ratio: float | None = None
    most_memory_mb: float | None = None
    most_folder_mb: float | None = None


CASES = [
    Case("cartpole --controller q", 200_000_000, 230, most_memory_mb=300, most_folder_mb=50),
    Case("pusher --controller q", 10_000_000, 10.5),
    Case("pusher --controller hamming", 10_000_000, 5.2),
    Case("pusher", 3_000_000, most_memory_mb=300),
    Case("pusher --backend bullet", 4000, 0.0031),
]


def trained(case: Case) -> tuple[Cost, float]:
    """Return the command's cost, and the size of its run folder."""
    with scratch() as folder:
        cost = trundle(f"train {case.launch} --steps {case.steps} --trials 0", folder)
        return cost, sum(path.stat().st_size for path in folder.rglob("*")) / 1e6


def row(case: Case, peer: float) -> list[str]:
    costs, folders_mb = zip(*on_every_core(trained, [case] * ROUNDS), strict=True)
    rates = [case.steps / cost.cpu_s for cost in costs]
    ratio = fmean(rates) / peer
    memory_mb, folder_mb = max(cost.memory_mb for cost in costs), max(folders_mb)
    cells = [f"`{case.launch}`", f"{case.steps:,}", abridged(rates)]
    for figure, bound, judged in (
        (ratio, case.least_ratio, at_least),
        (memory_mb, case.most_memory_mb, at_most),
        (folder_mb, case.most_folder_mb, at_most),
    ):
        cells.append(three_digits(figure) + (f" ({judged(figure, bound)})" if bound else ""))
    return cells


def tables(quick: bool) -> Iterator[Table]:
    cases = CASES[:2] if quick else CASES
    on_every_core(trained, [case._replace(steps=2) for case in cases])  # Compiles.
    peer = fmean(map(fmean, on_every_core(gymnasium_loop_rates, [2] * ROUNDS)))
    columns = ["`trundle train`", "decisions", "rate", "ratio", "memory, MB", "run folder, MB"]
    yield Table(columns, [row(case, peer) for case in cases])
