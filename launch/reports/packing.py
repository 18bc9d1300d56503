"""Packs a reel for the page's player, in player.js. Each shape is sent once."""

import math
from itertools import chain
from typing import Any

from trundle.launch.pictures.sketch import in_pixels
from trundle.launch.reports.reels import Reel

MOST_BARS = 10  # Of action values, under a frame.
UNITS = 2000  # Across the longer side.
MOST_CHARACTERS = 500_000  # Of a reel's shapes. A crowded one is cut short.


def packed(reel: Reel) -> dict[str, Any]:
    numbers: dict[tuple[Any, ...], int] = {}
    frames: list[dict[str, Any]] = []
    characters = 0
    for frame in reel.frames:
        bounds, shapes, labels = in_pixels(frame.sketch, UNITS)
        marks: list[tuple[Any, ...]] = [
            (colour, opacity, width, *chain(*points)) for points, colour, opacity, width in shapes
        ]
        marks += [(colour, text, height, *centre) for centre, text, height, colour in labels]
        characters += sum(5 if mark in numbers else 5 * len(mark) + 15 for mark in marks)
        if frames and characters > MOST_CHARACTERS:
            break
        frames.append(
            {
                "size": bounds[2:],
                "marks": [numbers.setdefault(mark, len(numbers)) for mark in marks],
                "status": frame.status,
                "behaviour": frame.behaviour,
                "action": frame.action,
                "reason": frame.reason,
                "values": _bars(frame.values),
            }
        )
    return {"title": reel.title, "marks": list(numbers), "frames": frames}


def _bars(values: tuple[float, ...] | None) -> list[float | None] | None:
    if values is None or len(values) > MOST_BARS:
        return None
    return [float(f"{value:.4g}") if math.isfinite(value) else None for value in values]
