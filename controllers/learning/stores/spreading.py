"""Values in a table, with each update spread to similar states."""

from typing import NamedTuple

from trundle.controllers.learning.stores.table import Table
from trundle.robot.arrays import Floats, Indices
from trundle.robot.kernel import part


@part
class Spreading(NamedTuple):
    """A table in which each update also goes to similar states (Mahadevan and Connell, 1991).

    The table may be several copies of the state space, one per behaviour. Updates stay in theirs.
    """

    table: Table
    similar: Indices  # Of every state in turn, itself included.
    starts: Indices  # Where each state's run begins in `similar`, then where the last one ends.

    def values(self, state: int) -> Floats:
        return self.table.values(state)

    def move(self, state: int, action: int, target: float) -> None:
        within = state % (len(self.starts) - 1)
        for k in range(self.starts[within], self.starts[within + 1]):
            self.table.move(state - within + self.similar[k], action, target)
