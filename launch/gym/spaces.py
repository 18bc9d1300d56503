"""Turns a rig's description of its spaces into Gymnasium's."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from gymnasium.spaces import Box, Discrete, Space

from trundle.launch.gym.episode import StateNumber, Vector
from trundle.launch.rigs.rig import Rig
from trundle.launch.rigs.spaces import Spaces
from trundle.robot.arrays import constant
from trundle.robot.errors import InputError, unknown
from trundle.robot.interface import checked_action


class Observations(NamedTuple):
    space: Space[Any]
    display: Vector | StateNumber
    latest: Callable[[], Any]  # Returns a copy of what the display shows.


class Actions(NamedTuple):
    space: Space[Any]
    checked: Callable[[Any], Any]  # Returns an agent's action as the world takes it, or refuses it.


def observations(spaces: Spaces, states: int, kind: str | None) -> Observations:
    kinds = ["vector"] * (spaces.encoder is not None) + ["state"] * (states > 1)
    if not kinds:
        raise InputError("this rig's task numbers no states. Give the rig a spaces() method.")
    kind = (kind or kinds[0]).lower()
    if kind not in kinds:
        raise InputError(unknown("observation", kind, kinds))
    if spaces.encoder is None or kind == "state":
        number = StateNumber(np.zeros(1, np.int64))
        return Observations(Discrete(states), number, number.shown.item)
    lows, highs = np.array(spaces.observed, np.float32).T
    vector = Vector(spaces.encoder, np.zeros_like(lows), constant(lows), constant(highs))
    return Observations(Box(lows, highs), vector, vector.shown.copy)


def actions(spaces: Spaces, rig: Rig) -> Actions:
    if spaces.controls:
        return _continuous(np.array(spaces.controls, float), rig)
    count = spaces.game.moves if spaces.game else len(rig.actions)
    numbers = {number: number for number in range(count)}

    def checked(action: Any) -> int:
        try:  # Quickly, since the full check takes longer than a cart-pole's step.
            return numbers[action]
        except (KeyError, TypeError):
            return checked_action(action, count)

    return Actions(Discrete(count), checked)


def _continuous(controls: Any, rig: Rig) -> Actions:
    lows, highs = controls.T

    def checked(action: Any) -> Any:
        with suppress(TypeError, ValueError):
            shares = (np.asarray(action, float) + 1) / 2
            if shares.shape == lows.shape and np.isfinite(shares).all():
                scaled = np.clip(lows + shares * (highs - lows), lows, highs)
                return rig.checked(tuple(scaled.tolist()))
        raise InputError(f"{action!r} is not an action. Give {len(lows)} numbers from -1 to 1.")

    return Actions(Box(-1, 1, lows.shape), checked)
