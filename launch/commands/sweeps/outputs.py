"""The tables and the plot with which a sweep ends."""

import io
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Any

from trundle.launch.commands.sweeps.grid import described, typed
from trundle.launch.commands.sweeps.ranking import CONFIDENCE, Standing
from trundle.launch.pictures.palette import BLUE, GREY
from trundle.launch.rigs.rig import Outcome
from trundle.launch.storage.files import write_atomically
from trundle.launch.storage.spreadsheet import write_csv

if TYPE_CHECKING:
    from matplotlib.figure import Figure

RUNS, RANKING, PLOT = "runs.csv", "ranking.csv", "sweep.png"
MOST_PLOTTED = 40
NOT_COLUMNS = ("policy", "run_dir", "score_from_odometry")


@cache
def import_libraries() -> None:
    """Call this while the workers are busy. At the end, every other core would wait for it."""
    for name in "scipy.special", "trundle.launch.reports.charts":
        import_module(name)


def write_outputs(folder: Path, title: str, score: Outcome, ranking: Sequence[Standing]) -> None:
    from trundle.launch.reports.charts import chart

    runs = [_cells(one.settings) | _flat(run) for one in ranking for run in one.runs]
    _write_table(folder / RUNS, runs)
    places = enumerate(ranking, 1)
    standings = [{"rank": rank} | _cells(one.settings) | one.summary() for rank, one in places]
    _write_table(folder / RANKING, standings)
    write_atomically(folder / PLOT, chart(lambda figure: _plot(figure, title, score, ranking)))


def _cells(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: v if isinstance(v, int | float) else typed(v) for key, v in settings.items()}


def _flat(run: dict[str, Any]) -> dict[str, Any]:
    return {k: v for k, v in run.items() if k not in NOT_COLUMNS and not isinstance(v, dict)}


def _write_table(path: Path, rows: Sequence[dict[str, Any]]) -> None:
    columns = list(dict.fromkeys(name for row in rows for name in row))
    text = io.StringIO()
    write_csv(text, columns, rows)
    write_atomically(path, text.getvalue().encode())


def _plot(figure: "Figure", title: str, score: Outcome, ranking: Sequence[Standing]) -> None:
    from trundle.launch.reports.charts import axis_label

    shown = ranking[:MOST_PLOTTED]
    figure.set_size_inches(8, 1.5 + 0.3 * len(shown))
    axes = figure.subplots()
    for place, one in enumerate(shown):
        colour = BLUE if place == 0 or one.tied_with_best else GREY
        scores = list(one.scores.values())
        axes.plot(scores, [place] * len(scores), "|", color=colour, alpha=0.4, markersize=9)
        if one.interval:
            axes.plot(one.interval, [place] * 2, color=colour, linewidth=2.5)
        if one.score is not None:
            axes.plot(one.score, place, "o", color=colour)
    axes.set_yticks(range(len(shown)), [_name(one, title) for one in shown], size=9)
    axes.set_ylim(len(shown) - 0.5, -0.5)
    axes.set_xlabel(axis_label(score))
    axes.grid(axis="x", alpha=0.3)
    cut = f", the best {len(shown)} of {len(ranking):,}" if len(shown) < len(ranking) else ""
    figure.suptitle(
        f"{title}{cut}\nEach seed, the mean and its {CONFIDENCE:.0%} interval. "
        "Blue cannot be told from the best.",
        fontsize=10,
    )


def _name(one: Standing, title: str) -> str:
    name = shorten(described(one.settings), 70) or title
    return f"{name} ({one.failed} failed)" if one.failed else name
