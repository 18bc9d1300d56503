"""The learning curve, with the spread over seeds and the baselines."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from trundle.launch.pictures.curves import COUNTED, binned, needs_log_scale
from trundle.launch.pictures.palette import FLOOR, GREY, INK
from trundle.launch.reports.baselines import Baseline
from trundle.launch.reports.charts import axis_label
from trundle.launch.reports.groups import Group
from trundle.launch.reports.saved import SavedRun
from trundle.launch.rigs.rig import Outcome
from trundle.robot.arrays import Floats

MOST_MARKED = 30  # Points of a curve that each get a dot.
MOST_NAMED = 12  # Groups in the legend. The page's table has them all.
BAND_PERCENTILES = 10, 90
DASHES = {"exact optimum": "-", "random": ":"}


def draw_curve(
    figure: Figure, groups: Sequence[Group], baselines: Sequence[Baseline], outcome: Outcome
) -> None:
    """Draw an outcome of training. If it is the score, mark the final ones and the baselines."""
    if not any(run.history for group in groups for run in group.runs):
        return
    figure.set_layout_engine("none")  # Fixed margins are quicker.
    figure.set_size_inches(10, 4)
    axes = figure.subplots(gridspec_kw={"left": 0.09, "right": 0.77, "bottom": 0.13, "top": 0.97})
    for group in groups:
        _draw_group(axes, group, outcome, named=len(groups) <= MOST_NAMED)
    if outcome.name == "score":
        if any(group.score(outcome.unit) for group in groups):
            axes.plot([], [], "D", color=GREY, label="score, without\nexploring")
        for baseline in baselines:
            _draw_baseline(axes, baseline)
    _set_scale(axes, outcome.per)
    axes.set(xlabel=COUNTED[outcome.per], ylabel=axis_label(outcome), xlim=(0, None))
    axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.grid(axis="y", color=FLOOR)
    axes.set_axisbelow(True)
    axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1))


def curves(runs: Sequence[SavedRun], outcome: Outcome) -> tuple[Floats, Floats]:
    """Return the ends of some bins, and each run's mean outcome in each."""
    ends, means = binned([_counts_and_totals(run, outcome) for run in runs])
    return ends, outcome.scale * means


def _counts_and_totals(run: SavedRun, outcome: Outcome) -> tuple[Floats, Floats]:
    counts, totals = run.history[outcome.per], run.history[outcome.column]
    ran_out = run.summary.steps == run.setting("train", "steps")
    if ran_out and outcome.per == "trials" and len(counts) > 1:  # Its last trial was cut short.
        return counts[:-1], totals[:-1]
    return counts, totals


def _set_scale(axes: Axes, per: str) -> None:
    low, high = axes.dataLim.intervaly
    if not needs_log_scale(low, high, per):
        return
    if low > 0:
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:,g}")
    else:
        axes.set_yscale("symlog", linthresh=-high / 10)
        axes.set_ylim(2 * low, high / 2)
        axes.yaxis.set_major_formatter(EngFormatter())


def _draw_baseline(axes: Axes, baseline: Baseline) -> None:
    """Leave out a rough one that has no error to show, since a bare line would look exact."""
    name, score, trials, _ = baseline
    if not score or (baseline.rough and not score.standard_error):
        return
    mean, error, _ = score
    label = f"{name},\nfrom only {trials} trials" if baseline.rough else name
    axes.axhline(mean, color=INK, linestyle=DASHES.get(name, "--"), linewidth=1, label=label)
    if error:
        axes.axhspan(mean - error, mean + error, color=GREY, alpha=0.15, linewidth=0)


def _draw_group(axes: Axes, group: Group, outcome: Outcome, named: bool) -> None:
    runs = [run for run in group.runs if run.history]
    if not runs:
        return
    ends, means = curves(runs, outcome)
    label = f"{group.label}\nmean of {len(runs)} runs" if len(runs) > 1 else group.label
    axes.plot(
        ends,
        means.mean(axis=0),
        marker="." if len(ends) <= MOST_MARKED else None,
        color=group.colour,
        linewidth=2,
        label=label if named else None,
    )
    guard = runs[0].summary.guard if len(runs) == 1 else None
    if guard and guard.checks and outcome.per == "steps":
        steps = [check.learned_steps for check in guard.checks]
        top, frame = [0.98] * len(steps), axes.get_xaxis_transform()
        axes.plot(steps, top, "v", color=group.colour, transform=frame, label="the guard's checks")
    if len(runs) > 1:
        band = np.percentile(means, BAND_PERCENTILES, axis=0)
        axes.fill_between(ends, *band, color=group.colour, alpha=0.18, linewidth=0)
    if outcome.name == "score" and (final := group.score(outcome.unit)):
        axes.errorbar(
            ends[-1], final.mean, final.standard_error, fmt="D", ms=9, color=group.colour, mec="w"
        )
