"""The learning curve."""

import io
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from trundle.launch.reports.result import Result
from trundle.launch.rigs.rig import Outcome
from trundle.launch.storage.files import write_atomically

MOST_POINTS = 200


def draw_curve(path: Path, result: Result, score: Outcome) -> None:
    history = result.history
    rows = len(history["steps"])
    per_point = -(-rows // MOST_POINTS)
    totals, counts = (
        np.add.reduceat(history[column], np.arange(0, rows, per_point))
        for column in (score.column, score.per)
    )
    figure = Figure(figsize=(7, 4))
    axes = figure.subplots(gridspec_kw={"bottom": 0.13, "left": 0.11, "right": 0.96})
    label = "training trials, while exploring"
    axes.plot(counts.cumsum(), score.scale * totals / counts, ".-", linewidth=0.8, label=label)
    if result.score is not None:
        axes.axhline(result.score, color="C1", linestyle="--", label="frozen policy at the end")
    unit = score.unit + ", from odometry" * result.from_odometry
    axes.set(xlabel="decisions" if score.per == "steps" else "trials", ylabel=unit, xlim=(0, None))
    axes.set_title(f"{result.controller}, {result.where}, seed {result.seed}", parse_math=False)
    axes.legend(loc="best")
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    write_atomically(path, picture.getvalue())
