"""The small contract of whatever holds a learner's values."""

from typing import Protocol

from trundle.robot.arrays import Floats


class Store(Protocol):
    def values(self, state: int) -> Floats:
        """Return the value of each action. The result is good until the next call."""

    def move(self, state: int, action: int, target: float) -> None:
        """Move one value towards a target."""
