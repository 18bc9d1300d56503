"""Rules pointless actions out of another store's values."""

import math
from typing import NamedTuple

from trundle.controllers.learning.stores.store import Store
from trundle.robot.arrays import Floats, Indices
from trundle.robot.kernel import part


@part
class Pruned(NamedTuple):
    """Values in which the actions that are known to be pointless never count as the best."""

    store: Store  # One that works its values out. A table would give its own row to be spoilt.
    pointless: Indices  # For each state, one bit per action.

    def values(self, state: int) -> Floats:
        values, pointless = self.store.values(state), self.pointless[state % len(self.pointless)]
        for action in range(len(values)):
            if pointless >> action & 1:
                values[action] = -math.inf
        return values

    def move(self, state: int, action: int, target: float) -> None:
        self.store.move(state, action, target)
