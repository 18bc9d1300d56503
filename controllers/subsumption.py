"""Behaviours in order of priority (Brooks, 1986): the highest one that is awake has control."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from trundle.robot.arrays import Floats, Ints
from trundle.robot.errors import InputError
from trundle.robot.kernel import part


class Behaviour(Protocol):
    """A goal with its own reward. The controller learns how to reach it."""

    def applies(self, reading: Any) -> bool:
        """Say whether this reading wakes the behaviour."""

    def reward(self, before: Any, after: Any) -> float:
        """Pay for the step between two readings. `after.action` is the move that was made."""


@part
class Ground(NamedTuple):
    """Lies under the lowest layer, and leaves control with it."""

    def clear(self) -> None:
        pass

    def notice(self, reading: Any) -> None:
        pass

    def pay(self, before: Any, after: Any) -> None:
        pass

    def in_control(self) -> int:
        return -1

    def rewards(self) -> tuple[float, ...]:
        return ()


@part
class Layer(NamedTuple):
    """One behaviour, on top of those of lower priority."""

    behaviour: Behaviour
    below: "Layer | Ground"
    awake_steps: Ints
    last_reward: Floats
    persistence: int  # Steps for which it stays awake once it no longer applies.

    def clear(self) -> None:
        self.awake_steps[0] = 0
        self.last_reward[0] = 0.0
        self.below.clear()

    def notice(self, reading: Any) -> None:
        if self.behaviour.applies(reading):
            self.awake_steps[0] = self.persistence + 1
        elif self.awake_steps[0] > 0:
            self.awake_steps[0] -= 1
        self.below.notice(reading)

    def pay(self, before: Any, after: Any) -> None:
        self.last_reward[0] = self.behaviour.reward(before, after)
        if not math.isfinite(self.last_reward[0]):
            raise InputError("a behaviour's reward is not a finite number. Mend its reward().")
        self.below.pay(before, after)

    def in_control(self) -> int:
        """Return how many layers down the behaviour in control lies."""
        return 0 if self.awake_steps[0] > 0 else 1 + self.below.in_control()

    def rewards(self) -> tuple[float, ...]:
        return (self.last_reward[0],) + self.below.rewards()  # noqa: RUF005 (numba)


def layers(behaviours: Sequence[Behaviour], persistence: int) -> Layer:
    """Stack behaviours, the first on top."""
    below = layers(behaviours[1:], persistence) if behaviours[1:] else Ground()
    return Layer(behaviours[0], below, np.zeros(1, np.int64), np.zeros(1), persistence)
