"""The settings that a sweep varies, and every combination of them."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from trundle.launch.config import commas, tables
from trundle.robot.errors import InputError

Grid = dict[str, list[Any]]

MOST_COMBINATIONS = 10_000
_VALUE = re.compile(r"""\s*(\[(?:[^][]|\[[^][]*\])*\]|"[^"]*"|'[^']*'|[^,]+)""")


def read_grid(texts: Sequence[str]) -> Grid:
    """Read `--vary KEY=A,B,C`. Each value is read as `--set` reads one."""
    grid: Grid = {}
    for text in texts:
        key, _, typed = (piece.strip() for piece in text.partition("="))
        if not (key and typed):
            raise InputError(f"--vary {text} is not KEY=A,B. Write it as --vary world.boxes=1,3.")
        if key in grid:
            raise InputError(f"--vary names {key} twice. List its values once, with commas.")
        if comma := re.search(r"(?<![\w.])\d+,0\d+", typed):
            raise InputError(f"--vary {key}: {commas.remedy(comma[0])}")
        values = [tables.assignments([f"{key}={value}"])[key] for value in _VALUE.findall(typed)]
        # A single value would vary nothing, so `[1, 3]` means `1,3`.
        grid[key] = list(values[0]) if len(values) == 1 and isinstance(values[0], list) else values
    return grid


def combinations(grid: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    for key, values in grid.items():
        if isinstance(values, str) or not len(values):
            raise InputError(f"{key} has no list of values to vary over. Give it one or more.")
    count = math.prod(map(len, grid.values()))
    if count > MOST_COMBINATIONS:
        raise InputError(
            f"that makes {count:,} combinations, and a sweep may have {MOST_COMBINATIONS:,}. "
            "Vary fewer settings, or fewer values."
        )
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def typed(value: Any) -> str:
    """Return a value as `--set` would take it."""
    return value if isinstance(value, str) else json.dumps(value, default=str)


def described(combination: Mapping[str, Any]) -> str:
    return " ".join(f"{key}={typed(value)}" for key, value in combination.items())
