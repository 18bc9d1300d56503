"""Turns a grid into orders, and refuses a bad one before anything runs."""

from contextlib import suppress
from typing import Any

from trundle.launch.commands.sweeps.grid import Grid, combinations, described
from trundle.launch.commands.sweeps.order import Order, order_for
from trundle.launch.commands.sweeps.request import Request
from trundle.launch.config import commas
from trundle.launch.config.config import Config
from trundle.launch.config.launch import Launch
from trundle.launch.config.overrides import overridden
from trundle.robot.errors import InputError

MOST_RUNS = 100_000


def planned(request: Request) -> tuple[dict[Order, dict[str, Any]], Config]:
    """Return each order with its combination, and the last one's settings."""
    launch, grid, steps = request.launch, request.grid, request.steps
    seeds = len(request.each_seed())
    fixed = {"controller.name": launch.controller, "train.steps": steps, "train.trials": steps}
    if "rig" in grid:
        raise InputError("the scores of different rigs cannot be ranked. Sweep each on its own.")
    for key in grid:
        if fixed.get(key) or key in map(str.lower, launch.settings):
            raise InputError(f"{key} is both varied and fixed by another option. Drop that option.")
    each = combinations(grid)
    if len(each) * seeds > MOST_RUNS:
        raise InputError(
            f"that makes {len(each) * seeds:,} runs, and a sweep may have {MOST_RUNS:,}. "
            "Use fewer seeds or values."
        )
    plan: dict[Order, dict[str, Any]] = {}
    for settings in each:
        try:
            config = overridden(launch, settings)
        except InputError as error:
            raise InputError(f"{error}{_hint_at_a_comma(launch, grid, settings)}") from None
        order = order_for(config, steps, request.trials)
        if order in plan:
            raise InputError(
                f"{described(plan[order])} and {described(settings)} are the same. "
                "List each value once, and write decimals with a point."
            )
        plan[order] = settings
    return plan, config


def _hint_at_a_comma(launch: Launch, grid: Grid, refused: dict[str, Any]) -> str:
    """`--vary` reads 0,5 as two values. Say so if 0.5 would have been accepted."""
    for key, value in refused.items():
        place = grid[key].index(value)
        typed = ",".join(map(str, grid[key][max(0, place - 1) : place + 1]))
        if commas.COMMA.fullmatch(typed):
            with suppress(InputError):
                overridden(launch, refused | {key: float(typed.replace(",", "."))})
                return f" Perhaps {commas.remedy(typed)}"
    return ""
