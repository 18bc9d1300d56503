"""Someone else's observations, as a flat row of numbers."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from trundle.robot.errors import InputError

MOST_NUMBERS = 64
NO_BOUND = 1e30  # Some environments write the largest float32 for infinity.


class Axis(NamedTuple):
    """One number of an observation."""

    low: float
    high: float
    whole: bool  # It takes only whole values.
    boxed: bool  # It is from a Box, so `task.edges` divides it.

    @property
    def bounded(self) -> bool:
        return max(abs(self.low), abs(self.high)) < NO_BOUND


def axes_of(space: spaces.Space[Any]) -> Iterator[Axis]:
    if isinstance(space, spaces.Tuple | spaces.Dict):
        for member in space.values() if isinstance(space, spaces.Dict) else space:
            yield from axes_of(member)
        return
    if math.prod(space.shape or ()) > MOST_NUMBERS:
        raise InputError(
            f"it observes an array of shape {space.shape}, and no table could hold its states. "
            "Wrap it to give a few features, or use an outside agent."
        )
    lows: Any
    highs: Any
    if isinstance(space, spaces.Discrete):
        lows, highs = space.start, space.start + (space.n - 1)
    elif isinstance(space, spaces.MultiDiscrete):
        lows, highs = space.start, space.start + (space.nvec - 1)
    elif isinstance(space, spaces.MultiBinary):
        lows, highs = np.zeros(space.shape), np.ones(space.shape)
    elif isinstance(space, spaces.Box):
        lows, highs = space.low, space.high
    else:
        raise InputError(
            f"it observes a {type(space).__name__}, which has no fixed row of numbers to make a "
            "state of. Wrap it to give Discrete, MultiDiscrete or Box observations."
        )
    whole, boxed = np.dtype(space.dtype).kind != "f", isinstance(space, spaces.Box)
    for low, high in zip(np.ravel(lows), np.ravel(highs), strict=True):
        yield Axis(float(low), float(high), whole, boxed)


def numbers_of(observation: Any, space: spaces.Space[Any]) -> list[float]:
    """Flatten an observation, in the order of `axes_of`."""
    if type(observation) is int:
        return [observation]
    if isinstance(space, spaces.Tuple | spaces.Dict):
        members = space.items() if isinstance(space, spaces.Dict) else enumerate(space)
        return [n for key, member in members for n in numbers_of(observation[key], member)]
    numbers: list[float] = np.ravel(observation).tolist()
    return numbers
