"""The arithmetic behind the template's pictures."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from trundle.launch.pictures.sketch import Point, Sketch
from trundle.launch.view.messages import Bar, Curve

PIXELS = 1000  # Across a sketch's longer side. Browsers set text badly in smaller units.
LEAST_SHARE = 0.04


class Chart(NamedTuple):
    lines: list[list[Point]]  # In shares of the width and of the height, from the top left.
    low: float
    high: float
    end: float
    logarithmic: bool


def in_pixels(sketch: Sketch) -> Sketch:
    """Return the sketch with its top left corner at the origin, and y downwards."""
    left, bottom, right, top = sketch.bounds
    scale = PIXELS / max(right - left, top - bottom)

    def placed(point: Point) -> Point:
        return round((point[0] - left) * scale, 1), round((top - point[1]) * scale, 1)

    return Sketch(
        (0, 0, *placed((right, bottom))),
        [
            shape._replace(points=list(map(placed, shape.points)), width=shape.width * scale)
            for shape in sketch.shapes
        ],
        [
            label._replace(centre=placed(label.centre), height=label.height * scale)
            for label in sketch.labels
        ],
    )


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
    logarithmic = 0 < 100 * low < high and curves[-1].per == "trials"
    scaled = math.log if logarithmic else float
    lines = [
        [(x / end, 1 - _share(scaled(y), scaled(low), scaled(high))) for x, y in curve.points]
        for curve in curves
    ]
    return Chart(lines, low, high, end, logarithmic)


def _share(value: float, low: float, high: float) -> float:
    return (value - low) / (high - low) if high > low else 0.5
