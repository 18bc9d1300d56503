"""One moment as flat shapes, which a page, an image or a 3D scene can each draw."""

import math
from collections.abc import Sequence
from typing import NamedTuple

Point = tuple[float, float]  # x to the right and y up, in the rig's own unit.


class Shape(NamedTuple):
    """A filled convex polygon or, if it has a `width`, an open line."""

    points: Sequence[Point]
    colour: str  # As #rrggbb.
    opacity: float = 1.0
    width: float = 0.0


class Label(NamedTuple):
    centre: Point
    text: str
    height: float
    colour: str = "#222222"


class Sketch(NamedTuple):
    """Later shapes cover earlier ones. The background is white."""

    bounds: tuple[float, float, float, float]  # Left, bottom, right, top.
    shapes: Sequence[Shape]
    labels: Sequence[Label] = ()


def disc(centre: Point, radius: float, corners: int = 20) -> list[Point]:
    angles = (math.tau * corner / corners for corner in range(corners))
    return [(centre[0] + radius * math.cos(a), centre[1] + radius * math.sin(a)) for a in angles]


def rectangle(centre: Point, length: float, width: float, angle_rad: float = 0.0) -> list[Point]:
    cos, sin = math.cos(angle_rad) / 2, math.sin(angle_rad) / 2
    corners = (length, width), (-length, width), (-length, -width), (length, -width)
    return [(centre[0] + x * cos - y * sin, centre[1] + x * sin + y * cos) for x, y in corners]


def arc(centre: Point, radius: float, middle_rad: float, half_rad: float) -> list[Point]:
    """Return points counter-clockwise along a circle, `half_rad` either side of `middle_rad`."""
    each_side = math.ceil(half_rad / 0.2)
    angles = (middle_rad + half_rad * n / each_side for n in range(-each_side, each_side + 1))
    return [(centre[0] + radius * math.cos(a), centre[1] + radius * math.sin(a)) for a in angles]


def moved(shapes: Sequence[Shape], x: float, y: float, angle_rad: float) -> list[Shape]:
    """Turn shapes about the origin, then shift them."""
    cos, sin = math.cos(angle_rad), math.sin(angle_rad)
    return [
        Shape([(x + u * cos - v * sin, y + u * sin + v * cos) for u, v in points], ink, alpha, wide)
        for points, ink, alpha, wide in shapes
    ]


def in_pixels(sketch: Sketch, longer_side_px: int) -> Sketch:
    """Return the sketch in whole pixels, with its top left corner at the origin and y downwards."""
    left, bottom, right, top = sketch.bounds
    scale = longer_side_px / max(right - left, top - bottom)

    def placed(points: Sequence[Point]) -> list[Point]:
        return [(round((x - left) * scale), round((top - y) * scale)) for x, y in points]

    def size(length: float) -> int:
        return max(1, round(length * scale)) if length else 0

    return Sketch(
        (0, 0, *placed([(right, bottom)])[0]),
        [
            Shape(placed(points), ink, alpha, size(wide))
            for points, ink, alpha, wide in sketch.shapes
        ],
        [Label(placed([at])[0], text, size(high), ink) for at, text, high, ink in sketch.labels],
    )
