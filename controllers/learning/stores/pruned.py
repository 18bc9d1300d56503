"""Rules pointless actions out of another store's values."""

import math
from typing import NamedTuple, Protocol

from trundle.controllers.learning.stores.store import Store
from trundle.robot.arrays import Floats
from trundle.robot.kernel import part


class Rule(Protocol):
    def pointless(self, state: int) -> int:
        """Return the actions that are not worth taking in a state, as one bit for each."""


@part
class Pruned(NamedTuple):
    """Values in which the actions that are known to be pointless never count as the best."""

    store: Store  # One that works its values out. A table would give its own row to be spoilt.
    rule: Rule

    def values(self, state: int) -> Floats:
        values, pointless = self.store.values(state), self.rule.pointless(state)
        for action in range(len(values)):
            values[action] = -math.inf if (pointless >> action) & 1 else values[action]
        return values

    def move(self, state: int, action: int, target: float) -> None:
        self.store.move(state, action, target)
