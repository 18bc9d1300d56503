"""The simulator against the robot, on the steps that were held out of the fit."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from trundle.launch.commands.calibration.fitting import Series
from trundle.launch.commands.calibration.result import explained
from trundle.launch.storage.files import write_atomically

MOST_POINTS = 400


def draw_fit(path: Path, old: Sequence[Series], new: Sequence[Series]) -> None:
    figure = Figure(figsize=(9, 1 + 2.4 * len(new)), layout="constrained")
    panels = figure.subplots(len(new), squeeze=False)[:, 0]
    for axes, before, after in zip(panels, old, new, strict=True):
        robot = after.robot[:MOST_POINTS]
        # Each stretch is simulated afresh, so no line joins two.
        breaks = np.flatnonzero(np.diff(after.stretches[:MOST_POINTS])) + 1
        steps = np.insert(np.arange(len(robot), dtype=float), breaks, np.nan)
        for series, style, label in ((before, "C1.--", "old"), (after, "C0.-", "calibrated")):
            line = np.insert(series.simulator[:MOST_POINTS], breaks, np.nan)
            axes.plot(steps, line, style, linewidth=1, markersize=2, label=f"simulator, {label}")
        axes.plot(robot, "ko", markersize=3, markerfacecolor="none", label="robot", zorder=1)
        title = f"{explained(after):.1%} explained; {explained(before):.1%} by the old settings"
        axes.set(ylabel=after.label, title=title)
    panels[-1].set_xlabel("points held out of the fit")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    write_atomically(path, picture.getvalue())
