"""The arithmetic of a learning curve, in a report and in the live view."""

from collections.abc import Sequence

import numpy as np

from trundle.robot.arrays import Floats

MOST_POINTS = 60
COUNTED = {"steps": "decisions", "trials": "trials"}  # What the x axis says, by `Outcome.per`.


def binned(runs: Sequence[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    """Return the ends of some bins, and each run's mean in each. An ended run keeps its last.

    A run is the counts and the totals of its rows of trials.
    """
    sums = [[np.append(0, column.cumsum()) for column in run] for run in runs]
    longest = max((counts for counts, _ in sums), key=lambda counts: counts[-1])
    rows = np.linspace(0, len(longest) - 1, MOST_POINTS + 1).round().astype(int)
    edges = longest[np.unique(rows)]
    means = []
    for counts, totals in sums:
        reached = np.unique(np.minimum(edges, counts[-1]))
        mean = np.diff(np.interp(reached, counts, totals)) / np.diff(reached)
        means.append(np.pad(mean, (0, len(edges) - len(reached)), "edge"))
    return edges[1:], np.array(means)


def needs_log_scale(low: float, high: float, per: str) -> bool:
    """Say whether long trials, or the cost of a crash, would flatten the rest of a curve."""
    return (0 < 100 * low < high and per == "trials") or low < 100 * high < 0
