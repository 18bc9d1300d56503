"""Continuous actions: one number for each control, which saturates at the ends of its range."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from trundle.robot.errors import InputError
from trundle.robot.kernel import kernel


def checked_controls(action: Any, names: Sequence[str]) -> tuple[float, ...]:
    """Return an action as a tuple of floats, or refuse anything that is not one."""
    with suppress(ValueError):  # Ragged.
        given = np.asarray(action)
        if given.shape == (len(names),) and given.dtype.kind in "fiu":
            numbers = tuple(map(float, given.tolist()))
            if all(map(math.isfinite, numbers)):
                return numbers
    raise InputError(
        f"{action!r} is not an action. Give {len(names)} finite numbers: {', '.join(names)}."
    )


@kernel
def saturated(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)


@kernel
def clamped(value: float, most: float) -> float:
    return max(-most, min(value, most))
