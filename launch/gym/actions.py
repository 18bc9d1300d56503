"""An outside agent's actions: their space, and how they become the world's."""

from contextlib import suppress
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete

from trundle.launch.rigs.rig import Rig
from trundle.launch.rigs.spaces import Spaces
from trundle.robot.arrays import Floats, Ints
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
        self._lows, self._highs = np.array(spaces.controls, float).T
        self._rig = rig
        self.space = Box(-1, 1, self._lows.shape)

    def checked(self, action: Any) -> Any:
        return self._rig.checked(tuple(self._scaled(action, self._lows.shape).tolist()))

    def checked_batch(self, actions: Any, rows: int) -> Floats:
        return self._scaled(actions, (rows, len(self._lows)))

    def _scaled(self, action: Any, shape: tuple[int, ...]) -> Floats:
        lows, highs = self._lows, self._highs
        with suppress(TypeError, ValueError):
            shares = (np.asarray(action, float) + 1) / 2
            if shares.shape == shape and np.isfinite(shares).all():
                scaled: Floats = np.clip(lows + shares * (highs - lows), lows, highs)
                return scaled
        count = " by ".join(map(str, shape))
        raise InputError(f"{action!r} is not an action. Give {count} numbers from -1 to 1.")


def actions_for(spaces: Spaces, rig: Rig) -> Choices | Controls:
    if spaces.controls:
        return Controls(spaces, rig)
    return Choices(spaces.game.moves if spaces.game else len(rig.actions))
