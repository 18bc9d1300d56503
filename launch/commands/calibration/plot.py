"""The simulator against the robot, on the steps that were held out of the fit."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from trundle.launch.commands.calibration.series import Series
from trundle.launch.pictures.palette import AMBER, BLUE, INK

MOST_POINTS = 400


def draw_fit(figure: Figure, old: Sequence[Series], new: Sequence[Series]) -> None:
    figure.set_size_inches(9, 1 + 2.4 * len(new))
    panels = figure.subplots(len(new), squeeze=False)[:, 0]
    for axes, before, after in zip(panels, old, new, strict=True):
        robot = after.robot[:MOST_POINTS]
        # Each stretch is simulated afresh, so no line joins two.
        breaks = np.flatnonzero(np.diff(after.stretches[:MOST_POINTS])) + 1
        steps = np.insert(np.arange(len(robot), dtype=float), breaks, np.nan)
        for series, style, colour, label in (
            (before, ".--", AMBER, "simulator, old"),
            (after, ".-", BLUE, "simulator, calibrated"),
        ):
            line = np.insert(series.simulator[:MOST_POINTS], breaks, np.nan)
            axes.plot(steps, line, style, color=colour, linewidth=1, markersize=2, label=label)
        axes.plot(robot, "o", color=INK, markersize=3, fillstyle="none", label="robot", zorder=1)
        title = f"{after.explained():.1%} explained; {before.explained():.1%} by the old settings"
        axes.set(ylabel=after.label, title=title)
    panels[-1].set_xlabel("points held out of the fit")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
