"""The learning curve, with the spread over seeds and the baselines."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from trundle.launch.pictures.palette import FLOOR, GREY, INK
from trundle.launch.pictures.scales import needs_log_scale
from trundle.launch.reports.baselines import Baseline
from trundle.launch.reports.groups import Group
from trundle.launch.reports.saved import SavedRun
from trundle.launch.rigs.rig import Outcome
from trundle.robot.arrays import Floats

MOST_POINTS = 60
MOST_NAMED = 12  # Groups in the legend. The page's table has them all.
BAND_PERCENTILES = 10, 90
DASHES = {"exact optimum": "-", "random": ":"}


def draw_curve(
    figure: Figure, groups: Sequence[Group], baselines: Sequence[Baseline], score: Outcome
) -> None:
    """Draw an outcome of training. If it is the score, mark the final ones and the baselines."""
    if not any(run.history for group in groups for run in group.runs):
        return
    figure.set_layout_engine("none")  # Fixed margins take half the time.
    figure.set_size_inches(10, 4)
    axes = figure.subplots(gridspec_kw={"left": 0.09, "right": 0.77, "bottom": 0.13, "top": 0.97})
    for group in groups:
        _draw_group(axes, group, score, named=len(groups) <= MOST_NAMED)
    if score.name == "score" and any(group.score(score.unit) for group in groups):
        axes.plot([], [], "D", color=GREY, label="score, without\nexploring")
    for baseline in baselines if score.name == "score" else ():
        _draw_baseline(axes, baseline)
    low, high = axes.dataLim.intervaly
    wide = needs_log_scale(low, high, score.per)
    if wide and low > 0:
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:,g}")
    elif wide:
        axes.set_yscale("symlog", linthresh=-high / 10)
        axes.set_ylim(2 * low, high / 2)
        axes.yaxis.set_major_formatter(EngFormatter())
    axes.set(xlabel="decisions" if score.per == "steps" else "trials", xlim=(0, None))
    axes.set_ylabel(score.unit + " (lower is better)" * score.lower_is_better)
    axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.grid(axis="y", color=FLOOR)
    axes.set_axisbelow(True)
    axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1))


def curves(runs: Sequence[SavedRun], score: Outcome) -> tuple[Floats, Floats]:
    """Return the ends of some bins, and each run's mean in each. An ended run keeps its last."""
    sums = [_running_sums(run, score) for run in runs]
    longest = max(sums, key=lambda pair: pair[0][-1])[0]
    edges = longest[
        np.unique(np.linspace(0, len(longest) - 1, MOST_POINTS + 1).round().astype(int))
    ]
    means = []
    for counts, totals in sums:
        reached = np.unique(np.minimum(edges, counts[-1]))
        mean = np.diff(np.interp(reached, counts, totals)) / np.diff(reached)
        means.append(np.pad(mean, (0, len(edges) - len(reached)), "edge"))
    return edges[1:], score.scale * np.array(means)


def _running_sums(run: SavedRun, score: Outcome) -> tuple[Floats, Floats]:
    counts, totals = run.history[score.per], run.history[score.column]
    ran_out = run.summary.steps == run.setting("train", "steps")
    if ran_out and score.per == "trials" and len(counts) > 1:  # Its last trial was cut short.
        counts, totals = counts[:-1], totals[:-1]
    return np.append(0, counts.cumsum()), np.append(0, totals.cumsum())


def _draw_baseline(axes: Axes, baseline: Baseline) -> None:
    """Leave out a rough one that has no error to show, since a bare line would look exact."""
    name, score, trials, _ = baseline
    if not score or (baseline.rough and not score.standard_error):
        return
    mean, error, _ = score
    label = name + f",\nfrom only {trials} trials" * baseline.rough
    axes.axhline(mean, color=INK, linestyle=DASHES.get(name, "--"), linewidth=1, label=label)
    if error:
        axes.axhspan(mean - error, mean + error, color=GREY, alpha=0.15, linewidth=0)


def _draw_group(axes: Axes, group: Group, score: Outcome, named: bool) -> None:
    runs = [run for run in group.runs if run.history]
    if not runs:
        return
    ends, means = curves(runs, score)
    label = group.label + f"\nmean of {len(runs)} runs" * (len(runs) > 1) if named else None
    marker = "." if len(ends) <= 30 else None
    axes.plot(ends, means.mean(axis=0), marker=marker, color=group.colour, linewidth=2, label=label)
    if (
        len(runs) == 1
        and score.per == "steps"
        and (guard := runs[0].summary.guard)
        and guard.checks
    ):
        steps = [check.learned_steps for check in guard.checks]
        top, frame = [0.98] * len(steps), axes.get_xaxis_transform()
        axes.plot(steps, top, "v", color=group.colour, transform=frame, label="the guard's checks")
    if len(runs) > 1:
        band = np.percentile(means, BAND_PERCENTILES, axis=0)
        axes.fill_between(ends, *band, color=group.colour, alpha=0.18, linewidth=0)
    if score.name == "score" and (final := group.score(score.unit)):
        axes.errorbar(
            ends[-1], final.mean, final.standard_error, fmt="D", ms=9, color=group.colour, mec="w"
        )
