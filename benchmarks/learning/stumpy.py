"""Stumpy.

The frozen policy's [metres per 100 moves](stumpy.md), over 20 seeds, as a percentage of the best
gait's. That is computed exactly. Each trial walks onto its gait from a random pose, so none is 100.
"""

from benchmarks.harness import Table, at_least, spread
from benchmarks.learning.runs import Place, scores, share, train, trainings, transfers
from trundle.launch import Launch

DEFAULT = "certainty-equivalent"
CONTROLLERS = (DEFAULT, "sweeping", "one-backup", "q", "random")
MOVES = (100, 300, 1000)
BULLET_TRIALS = 3


def learners(seeds: int) -> Table:
    best = train("stumpy", trials=0).exact["best_score"]
    rows = []
    for controller in CONTROLLERS:
        launch = Launch("stumpy", controller=controller)
        percents = {n: 100 * scores(trainings(launch, seeds, steps=n)) / best for n in MOVES}
        aim = at_least(percents[300].mean(), 90, "after 300") if controller == DEFAULT else ""
        rows.append((f"`{controller}`", *(spread(percents[n], 1) for n in MOVES), aim))
    columns = ("controller", *(f"after {n:,} moves" for n in MOVES), "target")
    return Table(columns, rows, f"The best gait makes {best:.3f} m.")


def in_bullet(seeds: int, moves: int) -> Table:
    bullet = Launch("stumpy", "bullet")
    _, carried = transfers(Launch("stumpy"), [Place(bullet, BULLET_TRIALS)], seeds, trials=0)
    native = trainings(bullet, seeds, steps=moves, trials=BULLET_TRIALS)
    kept = share(scores(carried), scores(native))
    figures = [spread(scores(results), 3) for results in (carried, native)]
    return Table(
        ("after 300 moves in `fast`", f"after {moves:,} in `bullet`", "share", "target"),
        [(*figures, kept, at_least(kept.percent, 80, "%"))],
        f"The default learner's metres in `bullet`, over {seeds} seeds:",
    )


def tables(quick: bool):
    yield learners(2 if quick else 20)
    yield in_bullet(2, 200) if quick else in_bullet(8, 2000)
