"""Stores that generalise.

The [five stores](generalising.md) beside the plain table, at equal experience, over 20 seeds. A
seed's frozen policy is scored on 100 trials of the pusher (metres per 100 decisions) or 10 of the
cart-pole (steps survived). *Unaided*, a store has no mirror images, replays, settling, pruning or
reward for a push; on the pusher, each behaviour still learns from every step. *Above* is by a
one-sided Mann-Whitney test at 1%, since a cart-pole policy either holds or soon falls.
"""

from typing import NamedTuple

import numpy as np
from scipy.stats import mannwhitneyu

from benchmarks.harness import IMAGES, Table, spread, target
from benchmarks.learning.runs import scores, trainings
from trundle.launch import Launch
from trundle.launch.pictures.palette import BLUE, GREY, INK
from trundle.launch.reports.charts import chart

STORES = ("network", "neighbours", "tree", "clustering", "hierarchical")
CONTROLLERS = (*STORES, "q", "random")
UNAIDED = {"controller.mirror": False, "controller.replays": 0}
UNAIDED_CARTPOLE = UNAIDED | {"controller.settle_steps": 10**15}
UNAIDED_PUSHER = UNAIDED | {"controller.prune": False, "controller.task_weight": 0}


class Test(NamedTuple):
    file: str
    steps: int
    trials: int
    unit: str
    digits: int
    store_settings: dict | None = None

    @property
    def title(self) -> str:
        return f"{self.file}, {self.steps:,} steps{', unaided' if self.store_settings else ''}"


PUSHER = Test("pusher", 2000, 100, "m per 100 decisions", 2)
CARTPOLE = Test("cartpole", 20_000, 10, "steps survived", 0)
LONGER = CARTPOLE._replace(steps=100_000)
TESTS = (
    PUSHER,
    PUSHER._replace(store_settings=UNAIDED_PUSHER),
    CARTPOLE,
    CARTPOLE._replace(store_settings=UNAIDED_CARTPOLE),
    LONGER,
)

Scores = dict[str, dict[str, np.ndarray]]  # By the test's title, then the controller.


def scored(test: Test, controller: str, seeds: int) -> np.ndarray:
    settings = test.store_settings if test.store_settings and controller in STORES else {}
    launch = Launch(test.file, controller=controller, settings=settings)
    return scores(trainings(launch, seeds, steps=test.steps, trials=test.trials))


def stores_above(baseline: str, column: dict[str, np.ndarray]) -> int:
    tests = (mannwhitneyu(column[name], column[baseline], alternative="greater") for name in STORES)
    return sum(test.pvalue < 0.01 for test in tests)


def verdicts(test: Test, column: dict[str, np.ndarray]) -> list[object]:
    above_random, above_table = stores_above("random", column), stores_above("q", column)
    all_five = target("all", above_random == len(STORES))
    return [test.title, above_random, all_five, above_table, target("≥ 1", above_table >= 1)]


def draw(figure, found: Scores) -> None:
    tests = (PUSHER, CARTPOLE, LONGER)
    figure.set_size_inches(10, 3.2)
    panels = figure.subplots(1, len(tests), sharey=True)
    colours = [BLUE if name in STORES else GREY for name in CONTROLLERS]
    for axes, test in zip(panels, tests, strict=True):
        bars = list(found[test.title].values())
        axes.barh(CONTROLLERS, np.mean(bars, axis=1), color=colours, alpha=0.6)
        for place, seeds in enumerate(bars):
            axes.scatter(seeds, place + np.linspace(-0.25, 0.25, len(seeds)), 4, INK, linewidths=0)
        axes.set(title=test.title, xlabel=test.unit)
    panels[0].invert_yaxis()


def tables(quick: bool):
    seeds = 2 if quick else 20
    found = {
        test.title: {name: scored(test, name, seeds) for name in CONTROLLERS} for test in TESTS
    }
    yield Table(
        ("controller", *found),
        [
            (f"`{name}`", *(spread(found[test.title][name], test.digits) for test in TESTS))
            for name in CONTROLLERS
        ],
    )
    yield Table(
        ("test", "stores above `random`", "target", "stores above `q`", "target"),
        [verdicts(test, found[test.title]) for test in (PUSHER, CARTPOLE)],
    )
    picture = chart(lambda figure: draw(figure, found))
    if not quick:
        (IMAGES / "generalising.png").write_bytes(picture)
