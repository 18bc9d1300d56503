"""Repeats a measurement over the seeds from 0."""

from collections.abc import Callable
from typing import TypeVar

from loky import get_reusable_executor

Measured = TypeVar("Measured")


def over_seeds(measure: Callable[[int], Measured], seeds: int = 20) -> list[Measured]:
    """Return each seed's result, using every core, or LOKY_MAX_CPU_COUNT of them.

    The workers stay between calls, with what they have compiled. `measure` may be a closure.
    """
    return list(get_reusable_executor(timeout=None).map(measure, range(seeds)))
