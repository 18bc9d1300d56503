"""The arithmetic behind the template's pictures."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from trundle.launch.pictures.curves import needs_log_scale
from trundle.launch.pictures.sketch import Point
from trundle.launch.view.messages import Bar, Curve

LEAST_SHARE = 0.04


class Chart(NamedTuple):
    lines: list[list[Point]]  # In shares of the width and of the height, from the top left.
    low: float
    high: float
    end: float
    logarithmic: bool


def bar_shares(bars: Sequence[Bar]) -> list[float]:
    """Return each bar's length. Only differences decide, so they span the lowest to the highest."""
    finite = [bar.value for bar in bars if math.isfinite(bar.value)]
    low, high = min(finite, default=0.0), max(finite, default=0.0)
    return [
        max(LEAST_SHARE, _share(bar.value, low, high))
        if math.isfinite(bar.value)
        else float(bar.value > 0)
        for bar in bars
    ]


def chart(curves: Sequence[Curve]) -> Chart | None:
    points = [point for curve in curves for point in curve.points]
    if not points:
        return None
    counts, means = zip(*points, strict=True)
    low, high, end = min(means), max(means), max(counts)
    logarithmic = needs_log_scale(low, high, curves[-1].per)
    scaled = _signed_log if logarithmic else float
    lines = [
        [(x / end, 1 - _share(scaled(y), scaled(low), scaled(high))) for x, y in curve.points]
        for curve in curves
    ]
    return Chart(lines, low, high, end, logarithmic)


def _signed_log(value: float) -> float:
    return math.log(value) if value > 0 else -math.log(-value)


def _share(value: float, low: float, high: float) -> float:
    return (value - low) / (high - low) if high > low else 0.5
