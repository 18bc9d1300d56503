"""Through the emulators.

Each hardware launch file runs through its real driver, against an emulator on PyBullet physics,
with its [flaws](worlds.md) drawn afresh for each trial. Scores are metres per 100 decisions, or the
cart-pole's steps of 10,000. A decision here is costly, so seeds are few and errors wide.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from benchmarks.harness import Table, at_least, spread, target
from benchmarks.learning.runs import Place, scores, share, trainings, transfers, untrained_runs
from trundle.launch import Launch


class Size(NamedTuple):
    seeds: int
    trials: int  # Scored for each seed.
    steps: int | None = None  # Of training.

    def shrunk(self, quick: bool) -> "Size":
        return Size(2, 1, self.steps and self.steps // 20) if quick else self


def emulated(file: str, **changes) -> Launch:
    return Launch(file, port="emulator", **changes)


def from_nothing(launch: Launch, size: Size) -> np.ndarray:
    return scores(trainings(launch, size.seeds, steps=size.steps, trials=size.trials))


def at_random(file: str, size: Size) -> np.ndarray:
    launch = emulated(file, controller="random")
    return scores(untrained_runs(launch, size.seeds, trials=size.trials))


def learning(quick: bool) -> Table:
    rows = []

    def add(file: str, size: Size, score: str, beside: str, aim: str) -> None:
        rows.append((f"`{file}`", f"{size.steps:,}", size.seeds, size.trials, score, beside, aim))

    size = Size(6, 8, 1000).shrunk(quick)
    for file, least in (("pusher-arduino", 1.0), ("pusher-kit", 0.3), ("pusher-create2", 0.3)):
        learned = from_nothing(emulated(file), size)
        random = at_random(file, Size(6, 3).shrunk(quick))
        met = learned.mean() >= max(least, 3 * random.mean())
        aim = target(f"≥ {least}, and 3 times `random`", met)
        add(file, size, spread(learned), f"`random`: {spread(random)}", aim)

    file, size = "stumpy-arduino", Size(6, 2, 600).shrunk(quick)
    learned, direct = from_nothing(emulated(file), size), from_nothing(Launch(file, "bullet"), size)
    aim = target("≥ 80% of that", learned.mean() >= 0.8 * direct.mean())
    add(file, size, spread(learned), f"in `bullet`: {spread(direct)}", aim)

    file, size = "cartpole-arduino", Size(4, 2, 20_000).shrunk(quick)
    learned = from_nothing(emulated(file), size)
    add(file, size, spread(learned, 0), "", at_least(learned.mean(), 1000))

    columns = ("launch", "decisions", "seeds", "trials each", "score", "beside", "target")
    return Table(columns, rows, "Trained from nothing through the emulator:")


def carried(launch: Launch, size: Size) -> list[np.ndarray]:
    """Train in `fast`. Return the scores there, in `bullet` and through the emulator."""
    bullet = Place(replace(launch, backend="bullet"), size.trials)
    emulator = Place(emulated(launch.file, settings=launch.settings), size.trials)
    return [scores(results) for results in transfers(launch, [bullet, emulator], size.seeds)]


def transfer(quick: bool) -> Table:
    rows = []
    size = Size(20, 5).shrunk(quick)
    random = at_random("pusher-pioneer", Size(6, 3).shrunk(quick))
    for rule in ("bumper", "sonar"):
        found = carried(Launch("pusher-pioneer", settings={"robot.bump": rule}), size)
        _, bullet, emulator = found
        kept = share(emulator, bullet)
        met = kept.percent >= 85 and emulator.mean() >= 5 * random.mean()
        aim = target(f"≥ 85%, and 5 times `random`'s {spread(random)}", met)
        name = f"`pusher-pioneer`, BUMP by {rule}"
        rows.append((name, size.seeds, size.trials, *map(spread, found), kept, aim))

    size = Size(10, 1).shrunk(quick)
    for file, digits in (("stumpy-arduino", 2), ("cartpole-arduino", 0)):
        found = carried(Launch(file), size)
        _, bullet, emulator = found
        figures = [spread(each, digits) for each in found]
        rows.append((f"`{file}`", size.seeds, size.trials, *figures, share(emulator, bullet), ""))

    places = ("`fast`", "`bullet`", "emulator", "share of `bullet`")
    columns = ("launch", "seeds", "trials each", *places, "target")
    return Table(columns, rows, "Trained in `fast`, and run in each:")


def tables(quick: bool):
    yield learning(quick)
    yield transfer(quick)
