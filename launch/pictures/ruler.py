"""The ground under a rig that is seen from the side."""

import math

from trundle.launch.pictures.palette import FLOOR, GREY
from trundle.launch.pictures.sketch import Label, Shape, Sketch


def ruler(bounds: tuple[float, float, float, float], scrolled_m: float) -> Sketch:
    """Fill all below y = 0, and mark metres on it. At x = 0 it reads `scrolled_m`."""
    left, bottom, right, _ = bounds
    span_m = right - left
    decade_m = 10.0 ** math.floor(math.log10(span_m / 8))
    gap_m = next(n * decade_m for n in (1, 2, 5, 10) if n * decade_m >= span_m / 8)
    shapes = [
        Shape([(left, bottom), (right, bottom), (right, 0), (left, 0)], FLOOR),
        Shape([(left, 0), (right, 0)], GREY, width=span_m / 250),
    ]
    labels = []
    first, last = (
        (edge + scrolled_m) / gap_m for edge in (left + span_m / 25, right - span_m / 25)
    )
    for mark in range(math.ceil(first), math.floor(last) + 1):
        x = mark * gap_m - scrolled_m
        shapes.append(Shape([(x, 0), (x, bottom / 4)], GREY, width=span_m / 400))
        labels.append(Label((x, 0.6 * bottom), f"{mark * gap_m:g} m", span_m / 42, GREY))
    return Sketch(bounds, shapes, labels)
