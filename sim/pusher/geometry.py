"""Rectangles in the plane. Boxes, walls and obstacles are all rows of one array."""

import math

from trundle.robot.arrays import Floats
from trundle.robot.kernel import kernel
from trundle.robot.pusher.frames import rotated

X, Y, COS, SIN, HALF_X, HALF_Y = range(6)


def rectangle(x: float, y: float, angle_rad: float, length: float, width: float) -> list[float]:
    """Return one row."""
    return [x, y, math.cos(angle_rad), math.sin(angle_rad), length / 2, width / 2]


@kernel
def distance_to(rects: Floats, i: int, x: float, y: float) -> tuple[float, float, float]:
    """Return a point's distance from rectangle `i`, negative inside, and the outward normal."""
    cos, sin = rects[i, COS], rects[i, SIN]
    along, across = rotated(x - rects[i, X], y - rects[i, Y], cos, -sin)
    out_x, out_y = abs(along) - rects[i, HALF_X], abs(across) - rects[i, HALF_Y]
    if out_x > 0 and out_y > 0:
        distance = math.sqrt(out_x * out_x + out_y * out_y)
        normal_x, normal_y = out_x / distance, out_y / distance
    elif out_x > out_y:
        distance, normal_x, normal_y = out_x, 1.0, 0.0
    else:
        distance, normal_x, normal_y = out_y, 0.0, 1.0
    normal_x, normal_y = math.copysign(normal_x, along), math.copysign(normal_y, across)
    normal_x, normal_y = rotated(normal_x, normal_y, cos, sin)
    return distance, normal_x, normal_y


@kernel
def is_within(rects: Floats, i: int, x: float, y: float, reach: float) -> bool:
    """Say whether a point is closer than `reach` to rectangle `i`. Cheaper than `distance_to`."""
    along, across = rotated(x - rects[i, X], y - rects[i, Y], rects[i, COS], -rects[i, SIN])
    out_x = max(abs(along) - rects[i, HALF_X], 0.0)
    out_y = max(abs(across) - rects[i, HALF_Y], 0.0)
    return bool(out_x * out_x + out_y * out_y < reach * reach)


@kernel
def is_clear(rects: Floats, first: int, last: int, x: float, y: float, radius: float) -> bool:
    """Say whether a disc misses rectangles `first` up to `last`."""
    for i in range(first, last):  # noqa: SIM110 (numba compiles no generator expression)
        if is_within(rects, i, x, y, radius):
            return False
    return True


@kernel
def corner(rects: Floats, i: int, which: int, inset: float) -> tuple[float, float]:
    """Return corner 0, 1, 2 or 3 of rectangle `i`, moved in from both sides."""
    along, across = rects[i, HALF_X] - inset, rects[i, HALF_Y] - inset
    along, across = along if which & 1 else -along, across if which & 2 else -across
    x, y = rotated(along, across, rects[i, COS], rects[i, SIN])
    return rects[i, X] + x, rects[i, Y] + y
