"""Reports.

CPU seconds to write a run's first report, in a process that has its imports; and for
`trundle report` to write it again, with Python's start, three times.
"""

from collections.abc import Iterator
from functools import partial
from statistics import fmean
from typing import NamedTuple

from benchmarks.harness import Table, at_most, on_every_core, spread
from benchmarks.harness.timing import cpu_s, scratch, trundle
from trundle.launch import Launch, report, train

SHORT_TRIALS = Launch("cartpole", settings={"train.trial_steps": 10})
RUNS = {
    "pusher, 2,000 decisions": (Launch("pusher"), 2000),
    "pusher, 200,000 decisions": (Launch("pusher"), 200_000),
    "cart-pole, 5 million trials": (SHORT_TRIALS, 50_000_000),
    "helicopter, 5 decisions": (Launch("helicopter"), 5),
    "backgammon, 20,000 decisions": (Launch("backgammon"), 20_000),
    "Stumpy, 300 moves": (Launch("stumpy"), 300),
    "Stumpy on the mock, 20,000 logged moves": (Launch("stumpy", "mock"), 20_000),
}


class Reported(NamedTuple):
    size_mb: float
    first_s: float
    commands_s: list[float]


def reported(name: str) -> Reported:
    launch, steps = RUNS[name]
    with scratch() as folder:
        train(launch, steps=2, trials=0, out=folder)  # Imports what its report needs.
        run = train(launch, steps=steps, trials=0, out=folder, report=False).run_dir
        first_s = cpu_s(partial(report, run))
        commands_s = [trundle(f"report {run}", folder).cpu_s for _ in range(3)]
        return Reported((run / "report.html").stat().st_size / 1e6, first_s, commands_s)


def tables(quick: bool) -> Iterator[Table]:
    names = list(RUNS)[:1] if quick else RUNS
    reports = on_every_core(reported, names)
    rows = [
        [name, f"{size_mb:.2f}", f"{first_s:.2f}", spread(commands_s)]
        for name, (size_mb, first_s, commands_s) in zip(names, reports, strict=True)
    ]
    sizes_mb, firsts_s, commands_s = zip(*reports, strict=True)
    slowest_s = max(map(fmean, commands_s))
    rows.append(
        ["target", at_most(max(sizes_mb), 5), at_most(max(firsts_s), 2), at_most(slowest_s, 2)]
    )
    yield Table(["run", "MB", "first report", "`trundle report`"], rows)
