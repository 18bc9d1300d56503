"""Values at many resolutions, from coarse to fine."""

from typing import NamedTuple

import numpy as np

from trundle.controllers.learning.generalising.space import Space, zoom
from trundle.controllers.learning.stores import Table
from trundle.robot.arrays import Floats, Scratch, ScratchInts
from trundle.robot.kernel import part


@part
class Hierarchy(NamedTuple):
    """A value is the sum of one term from each level, which corrects the coarser ones.

    The top level is one cell. Each next level halves every cell, along each axis in turn. A fine
    cell that has never been met adds nothing, so its value is that of the coarse cells round it.
    """

    space: Space
    table: Table  # For each copy, a heap: cell n is halved into cells 2n + 1 and 2n + 2.
    rows: ScratchInts  # Those of the last state, one for each level.
    total: Scratch

    def values(self, state: int) -> Floats:
        self.find_rows(state)
        for action in range(len(self.total)):
            self.total[action] = self.sum(action)
        return self.total

    def move(self, state: int, action: int, target: float) -> None:
        self.find_rows(state)
        share = (target - self.sum(action)) / len(self.rows)
        for row in self.rows:
            self.table.correct(row, action, share)

    def find_rows(self, state: int) -> None:
        copy, point = self.space.locate(state)
        first, cell = copy * (len(self.table.q) // self.space.copies), 0
        for level in range(len(self.rows)):
            self.rows[level] = first + cell
            cell = 2 * cell + 1 + zoom(point, level % len(point))

    def sum(self, action: int) -> float:
        total = 0.0
        for row in self.rows:
            total += self.table.q[row, action]
        return total


def hierarchy(space: Space, table: Table, levels: int) -> Hierarchy:
    """The table needs 2**levels - 1 rows for each copy of the space."""
    return Hierarchy(space, table, np.zeros(levels, np.int64), np.zeros(table.q.shape[1]))
