"""Start-up and the first compile.

Wall seconds for `trundle train` to take one decision and save it, with no scoring or report. Each
launch has a compile cache of its own, empty at first. One runs on every core at a time. The demo
runs alone, in a fresh clone, with pip's downloads already cached.
"""

from collections.abc import Iterator
from statistics import fmean

from benchmarks.harness import Table, at_most, on_every_core, spread, target
from benchmarks.harness.sections import ROOT
from benchmarks.harness.timing import Cost, cost, scratch, trundle
from trundle.launch import catalogue
from trundle.launch.running.compiling import NOTICE

LATER_RUNS = 2
OTHER_BACKENDS = [
    "pusher --backend bullet",
    "pusher-pioneer --port emulator",
    "cartpole-arduino --port emulator",
]


def first_and_later(launch: str) -> list[Cost]:
    with scratch() as folder:
        environment = {"NUMBA_CACHE_DIR": str(folder / "cache"), "TRUNDLE_NO_REPORT": "1"}
        command = f"train {launch} --steps 1 --trials 0"
        return [trundle(command, folder, **environment) for _ in range(1 + LATER_RUNS)]


def starts(launches: list[str]) -> Iterator[Table | str]:
    firsts, laters = {}, {}
    for launch, (first, *later) in zip(
        launches, on_every_core(first_and_later, launches), strict=True
    ):
        firsts[launch], laters[launch] = first, [run.wall_s for run in later]
    rows = [[f"`{name}`", f"{firsts[name].wall_s:.1f}", spread(laters[name])] for name in launches]
    slowest_first_s = max(first.wall_s for first in firsts.values())
    rows.append(
        ["target", at_most(slowest_first_s, 30), at_most(max(map(fmean, laters.values())), 2)]
    )
    yield Table(["launch", "first run", "later run"], rows)
    telling = sum(NOTICE in first.output for first in firsts.values())
    outcome = target("all", telling == len(launches))
    yield f"{telling} of {len(launches)} first runs say that they are compiling ({outcome})."


def demo_row() -> list[str]:
    with scratch() as folder:
        cost(["git", "clone", "--quiet", ROOT, folder], folder)
        demo = cost(["make", "demo"], folder, NUMBA_CACHE_DIR=str(folder / "cache"))
    return ["`make demo`, with its install", f"{demo.wall_s:.0f}", at_most(demo.wall_s, 90)]


def command_row(arguments: str, most_s: float) -> list[str]:
    with scratch() as folder:
        trundle(arguments, folder)
        walls_s = [trundle(arguments, folder).wall_s for _ in range(3)]
    return [f"`trundle {arguments}`", spread(walls_s), at_most(fmean(walls_s), most_s)]


def tables(quick: bool) -> Iterator[Table | str]:
    shipped = [launch["name"] for launch in catalogue()["launches"]]
    yield from starts(["pusher", "cartpole"] if quick else shipped + OTHER_BACKENDS)
    rows = [command_row("--help", 0.3), command_row("train pusher", 5)]
    yield Table(["whole command", "seconds", "target"], rows if quick else [*rows, demo_row()])
