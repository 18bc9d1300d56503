"""The tables and the plot with which a sweep ends."""

import io
from collections.abc import Sequence
from pathlib import Path
from textwrap import shorten
from typing import Any

from trundle.launch.storage.files import write_atomically
from trundle.launch.storage.spreadsheet import write_csv
from trundle.launch.sweeps import ledger
from trundle.launch.sweeps.grid import described, typed
from trundle.launch.sweeps.ranking import CONFIDENCE, Standing

MOST_PLOTTED = 40
NOT_COLUMNS = ("policy", "run_dir", "score_from_odometry")


def write_outputs(folder: Path, title: str, unit: str, ranking: Sequence[Standing]) -> None:
    runs = [_cells(one.settings) | _flat(run) for one in ranking for run in one.runs]
    _write_table(folder / ledger.RUNS, runs)
    places = enumerate(ranking, 1)
    standings = [{"rank": rank} | _cells(one.settings) | one.summary() for rank, one in places]
    _write_table(folder / ledger.RANKING, standings)
    _plot(folder / ledger.PLOT, title, unit, ranking)


def _cells(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: v if isinstance(v, int | float) else typed(v) for key, v in settings.items()}


def _flat(run: dict[str, Any]) -> dict[str, Any]:
    return {k: v for k, v in run.items() if k not in NOT_COLUMNS and not isinstance(v, dict)}


def _write_table(path: Path, rows: Sequence[dict[str, Any]]) -> None:
    columns = list(dict.fromkeys(name for row in rows for name in row))
    text = io.StringIO()
    write_csv(text, columns, rows)
    write_atomically(path, text.getvalue().encode())


def _plot(path: Path, title: str, unit: str, ranking: Sequence[Standing]) -> None:
    from matplotlib.figure import Figure

    shown = ranking[:MOST_PLOTTED]
    figure = Figure(figsize=(9, 1.7 + 0.32 * len(shown)), layout="constrained")
    axes = figure.subplots()
    for place, one in enumerate(shown):
        colour = "C0" if not place or one.tied_with_best else "0.35"
        scores = list(one.scores.values())
        axes.plot(scores, [place] * len(scores), "|", color=colour, alpha=0.4, markersize=9)
        if one.interval:
            axes.plot(one.interval, [place] * 2, color=colour, linewidth=2.5)
        if one.score is not None:
            axes.plot(one.score, place, "o", color=colour)
    failures = (f" ({one.failed} failed)" if one.failed else "" for one in shown)
    names = (shorten(described(one.settings), 90) or title for one in shown)
    axes.set_yticks(range(len(shown)), map(str.__add__, names, failures), parse_math=False)
    axes.set(ylim=(len(shown) - 0.5, -0.5), xlabel=unit)
    axes.grid(axis="x", alpha=0.3)
    cut = f", the best {len(shown)} of {len(ranking):,}" if len(shown) < len(ranking) else ""
    figure.suptitle(
        f"{title}{cut}\nEach seed, the mean and its {CONFIDENCE:.0%} interval. "
        "Blue cannot be told from the best.",
        fontsize=10,
        parse_math=False,
    )
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    write_atomically(path, picture.getvalue())
