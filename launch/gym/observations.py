"""An outside agent's observations: their space, and the part that fills them in."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from gymnasium.spaces import Box, Discrete, Space
from numpy.typing import NDArray

from trundle.launch.rigs.spaces import Encoder, Spaces
from trundle.robot.arrays import Floats, Ints, constant
from trundle.robot.errors import InputError, unknown
from trundle.robot.kernel import part


@part
class Vector(NamedTuple):
    """Shows an encoder's numbers, within their bounds."""

    encoder: Encoder
    shown: NDArray[Any]
    lows: Floats
    highs: Floats

    def show(self, reading: Any, observation: Any) -> None:
        numbers = self.encoder.numbers(reading, observation)
        if len(numbers) != len(self.shown):  # Compiled code would write outside the array.
            raise InputError("the rig's encoder gives more or fewer numbers than it has bounds.")
        for place in range(len(numbers)):
            self.shown[place] = min(max(numbers[place], self.lows[place]), self.highs[place])


@part
class StateNumber(NamedTuple):
    """Shows the state as the task numbers it."""

    shown: Ints

    def show(self, reading: Any, observation: Any) -> None:
        self.shown[0] = observation.state


class Observations(NamedTuple):
    space: Space[Any]
    display: Vector | StateNumber
    latest: Callable[[], Any]  # Returns a copy of what the display shows.


def observations_for(spaces: Spaces, states: int, kind: str | None) -> Observations:
    offered = {"vector": spaces.encoder is not None, "state": states > 1}
    kinds = [name for name in offered if offered[name]]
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
