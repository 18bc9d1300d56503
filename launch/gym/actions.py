"""An outside agent's actions: their space, and how they become the world's."""

import math
from contextlib import suppress
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete

from trundle.launch.rigs.rig import Rig
from trundle.launch.rigs.spaces import Spaces
from trundle.robot.arrays import Floats, Ints
from trundle.robot.controls import saturated
from trundle.robot.errors import InputError
from trundle.robot.interface import checked_action


class Choices:
    """Numbered actions."""

    def __init__(self, count: int) -> None:
        self.space = Discrete(count)
        self._numbers = {number: number for number in range(count)}

    def checked(self, action: Any) -> int:
        try:  # Quickly, since the full check takes longer than a cart-pole's step.
            return self._numbers[action]
        except (KeyError, TypeError):
            return checked_action(action, len(self._numbers))

    def checked_batch(self, actions: Any, rows: int) -> Ints:
        count = len(self._numbers)
        with suppress(ValueError):  # Ragged.
            given = np.asarray(actions)
            if given.shape == (rows,) and given.dtype.kind in "biu":
                numbers = given.astype(np.int64, copy=False)
                if numbers.view(np.uint64).max() < count:  # Unsigned, a negative one is huge.
                    return numbers
        raise InputError(f"these are not actions. Give {rows} integers from 0 to {count - 1}.")


class Controls:
    """Continuous actions. An agent gives each number from -1 to 1, which spans its range."""

    def __init__(self, spaces: Spaces, rig: Rig) -> None:
        self._ranges = spaces.controls
        self._rig = rig
        self.space = Box(-1, 1, (len(self._ranges),))

    def checked(self, action: Any) -> Any:
        """Work in plain floats, since each numpy call takes as long as a helicopter's step."""
        with suppress(TypeError, ValueError):
            numbers = np.asarray(action, float).tolist()
            if all(map(math.isfinite, numbers)):
                pairs = zip(numbers, self._ranges, strict=True)
                controls = [saturated(_spanning(number, *ends), *ends) for number, ends in pairs]
                return self._rig.checked(tuple(controls))
        raise _refusal(action, f"{len(self._ranges)}")

    def checked_batch(self, actions: Any, rows: int) -> Floats:
        ends = np.array(self._ranges, float).T
        with suppress(TypeError, ValueError):
            numbers = np.asarray(actions, float)
            if numbers.shape == (rows, len(self._ranges)) and np.isfinite(numbers).all():
                controls: Floats = _spanning(numbers, *ends).clip(*ends)
                return controls
        raise _refusal(actions, f"{rows} rows of {len(self._ranges)}")


def _spanning(number: Any, low: Any, high: Any) -> Any:
    return low + (number + 1) / 2 * (high - low)


def _refusal(action: Any, count: str) -> InputError:
    return InputError(f"{action!r} is not an action. Give {count} numbers from -1 to 1.")


def actions_for(spaces: Spaces, rig: Rig) -> Choices | Controls:
    if spaces.controls:
        return Controls(spaces, rig)
    return Choices(spaces.game.moves if spaces.game else len(rig.actions))
