"""Packs a reel for the page's player, in player.js. Each shape is sent once."""

import math
from typing import Any

from trundle.launch.reports.reels import Reel

MOST_BARS = 10  # Of action values, under a frame.
UNITS = 2000  # Across the longer side.
MOST_CHARACTERS = 500_000  # Of a reel's shapes. A crowded one is cut short.


def packed(reel: Reel) -> dict[str, Any]:
    numbers: dict[tuple[Any, ...], int] = {}
    frames: list[dict[str, Any]] = []
    characters = 0
    for frame in reel.frames:
        left, bottom, right, top = frame.sketch.bounds
        scale = UNITS / max(right - left, top - bottom)
        marks: list[tuple[Any, ...]] = [
            (colour, opacity, round(width * scale), *_placed(points, left, top, scale))
            for points, colour, opacity, width in frame.sketch.shapes
        ]
        marks += [
            (colour, text, round(height * scale), *_placed([centre], left, top, scale))
            for centre, text, height, colour in frame.sketch.labels
        ]
        characters += sum(5 if mark in numbers else 5 * len(mark) + 15 for mark in marks)
        if frames and characters > MOST_CHARACTERS:
            break
        values = frame.values if len(frame.values or ()) <= MOST_BARS else None
        frames.append(
            {
                "size": [round((right - left) * scale), round((top - bottom) * scale)],
                "marks": [numbers.setdefault(mark, len(numbers)) for mark in marks],
                "status": frame.status,
                "behaviour": frame.behaviour,
                "action": frame.action,
                "reason": frame.reason,
                "values": values and list(map(_short, values)),
            }
        )
    return {"title": reel.title, "marks": list(numbers), "frames": frames}


def _placed(points: Any, left: float, top: float, scale: float) -> list[int]:
    return [round(n * scale) for x, y in points for n in (x - left, top - y)]


def _short(value: float) -> float | None:
    return float(f"{value:.4g}") if math.isfinite(value) else None
