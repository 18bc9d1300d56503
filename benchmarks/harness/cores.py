"""Shares measurements out among the cores."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from loky import get_reusable_executor

Case = TypeVar("Case")
Measured = TypeVar("Measured")


def on_every_core(measure: Callable[[Case], Measured], cases: Iterable[Case]) -> list[Measured]:
    """Return each case's result, with one worker for each core, or LOKY_MAX_CPU_COUNT of them.

    The workers stay between calls, with what they have compiled. `measure` may be a closure.
    """
    return list(get_reusable_executor(timeout=None).map(measure, cases))


def over_seeds(measure: Callable[[int], Measured], seeds: int = 20) -> list[Measured]:
    return on_every_core(measure, range(seeds))
