"""The box-pusher.

Metres of box path per 100 decisions, and the net distance from start to end, for a frozen policy in
the [standard room](pusher.md). Each of 100 seeds is scored on 100 fresh layouts in `fast`.
"""

from benchmarks.harness import Table, at_least, at_most, spread, target
from benchmarks.learning.runs import Place, scores, share, trainings, transfers, untrained_runs
from trundle.launch import Launch

LITERAL = {"task.rewards": "literal"}
LEARNERS = {  # The controller, its decisions of training and its settings.
    "`additive`": ("additive", 2000, {}),
    "`additive`, `task_weight = 0`": ("additive", 2000, {"controller.task_weight": 0}),
    "`additive`, literal rewards": ("additive", 2000, LITERAL),
    "`additive`, briefly": ("additive", 200, {}),
    "`hamming`": ("hamming", 2000, {}),
    "`hamming`, literal rewards": ("hamming", 2000, LITERAL),
    "`boxes`": ("boxes", 2000, {}),
    "`q`": ("q", 2000, {}),
    "`monolithic`": ("monolithic", 2000, {}),
}


def controllers(seeds: int) -> Table:
    results = {}
    for row, (controller, steps, settings) in LEARNERS.items():
        launch = Launch("pusher", controller=controller, settings=settings)
        results[row, f"{steps:,}"] = trainings(launch, seeds, steps=steps)
    for controller in ("hand-coded", "random"):
        launch = Launch("pusher", controller=controller)
        results[f"`{controller}`", ""] = untrained_runs(launch, seeds)

    mean = {row: scores(runs).mean() for (row, _), runs in results.items()}
    hamming = mean["`hamming`"]
    targets = {
        "`additive`": at_least(mean["`additive`"], 2.2),
        "`additive`, briefly": target("≥ `hamming`", mean["`additive`, briefly"] >= hamming),
        "`hamming`": target("≥ 1.1, and twice `q`", hamming >= max(1.1, 2 * mean["`q`"])),
        "`boxes`": at_least(mean["`boxes`"] / mean["`random`"], 5, "times `random`"),
        "`hand-coded`": at_least(mean["`hand-coded`"], 2.9),
        "`random`": at_most(mean["`random`"], 0.2),
    }
    rows = [
        (row, steps, spread(scores(runs)), spread(scores(runs, "net_m")), targets.get(row, ""))
        for (row, steps), runs in results.items()
    ]
    return Table(("controller", "decisions", "path", "net", "target"), rows)


def in_bullet(seeds: int, trials: int) -> Table:
    bullet = Place(Launch("pusher", "bullet"), trials)
    at_home, there = map(scores, transfers(Launch("pusher"), [bullet], seeds))
    kept = share(there, at_home)
    return Table(
        ("in `fast`", "in `bullet`", "kept", "target"),
        [(spread(at_home), spread(there), kept, at_least(kept.percent, 85, "%"))],
        f"The default learner's policies from {seeds} seeds, each on {trials} layouts in `bullet`:",
    )


def tables(quick: bool):
    yield controllers(2 if quick else 100)
    yield in_bullet(2, 1) if quick else in_bullet(20, 15)
