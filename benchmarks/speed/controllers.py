"""Every rig and controller.

The rate of `train()` in `fast`, with set-up taken off, over three short rounds of whole trials.
Settings are the defaults, except that no learner may settle and stop learning. One that stores its
steps slows as its memory fills. The last two rows are [a user's own](extending.md): a plain class,
and a learner written as parts.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import chdir
from dataclasses import replace
from functools import partial
from statistics import fmean

from benchmarks.harness import Table, at_least, on_every_core, spread
from benchmarks.harness.figures import abridged
from benchmarks.harness.sections import ROOT
from benchmarks.harness.stepping import training_whole_trials
from benchmarks.harness.timing import cpu_s, rates
from trundle.launch import Launch, catalogue, train
from trundle.launch.config.config import configure

ROUNDS, ROUND_S = 3, 0.2
SHARING = ("pusher", "cartpole", "stumpy", "gridworld")  # These rigs have learners in common.
SHORT_TRAININGS = (*SHARING, "menace", "devilstick", "helicopter")
GAMES = 5000
EXAMPLES = [("pusher", "own_controller:Sarsa"), ("stumpy", "own_learner:DOUBLE_Q")]


def rate(pair: tuple[str, str]) -> str:
    rig, controller = pair
    with chdir(ROOT / "examples"):  # Where users' own controllers are found.
        launch = Launch(rig, controller=controller)
        if hasattr(configure(launch).controller.settings, "settle_steps"):  # Or it stops learning.
            launch = replace(launch, settings={"controller.settle_steps": 10**15})
        take = training_whole_trials(launch)
        return abridged(rates(take, ROUND_S, ROUNDS))


def training_s(launch: str | Launch) -> list[float]:
    train(launch, trials=0, out=None)  # Compiles.
    return [cpu_s(partial(train, launch, seed=seed, trials=0, out=None)) for seed in range(ROUNDS)]


def tables(quick: bool) -> Iterator[Table | str]:
    pairs = [(rig, each["name"]) for each in catalogue()["controllers"] for rig in each["rigs"]]
    pairs = [("cartpole", "q"), ("menace", "menace")] if quick else pairs + EXAMPLES
    shared, others = defaultdict(dict), defaultdict(list)
    for (rig, controller), figure in zip(pairs, on_every_core(rate, pairs), strict=True):
        if rig in SHARING:
            shared[controller][rig] = figure
        else:
            others[rig].append(f"`{controller}` {figure}")
    rows = [[f"`{name}`", *(shared[name].get(rig, "") for rig in SHARING)] for name in shared]
    yield Table(["controller", *SHARING], rows)
    yield Table(["rig", "controllers"], [[rig, "; ".join(others[rig])] for rig in others])

    launches = ["cartpole"] if quick else SHORT_TRAININGS
    cells = [spread(each, 3) for each in on_every_core(training_s, launches)]
    yield Table(
        launches, [cells], "CPU seconds for a launch file's whole training, on three seeds:"
    )
    games = 100 if quick else GAMES
    per_s = [games / s for s in training_s(Launch("backgammon", settings={"train.trials": games}))]
    yield (
        f"Over its first {games:,} games, backgammon plays itself {spread(per_s, 0)} times a CPU "
        f"second ({at_least(fmean(per_s), 1000)})."
    )
