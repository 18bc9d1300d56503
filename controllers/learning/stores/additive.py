"""Values as sums of terms, each of which many states share."""

from typing import Annotated, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from trundle.controllers.learning.stores.table import Table
from trundle.robot.arrays import Floats, Role, Scratch
from trundle.robot.kernel import part

Rows = Annotated[NDArray[np.uint32], Role.SCRATCH]  # Unsigned indices are the quicker to look up.


class Terms(Protocol):
    def find(self, state: int, rows: Rows) -> None:
        """Fill `rows` with the table's row for each of a state's terms."""


@part
class Additive(NamedTuple):
    """A value is the sum of its state's terms, which share each error equally (Albus, 1975)."""

    table: Table
    terms: Terms
    rows: Rows
    total: Scratch

    def values(self, state: int) -> Floats:
        self.terms.find(state, self.rows)
        for action in range(len(self.total)):
            self.total[action] = self.sum(action)
        return self.total

    def move(self, state: int, action: int, target: float) -> None:
        self.terms.find(state, self.rows)
        share = (target - self.sum(action)) / len(self.rows)
        for term in range(len(self.rows)):
            self.table.correct(self.rows[term], action, share)

    def sum(self, action: int) -> float:
        total = 0.0
        for term in range(len(self.rows)):
            total += self.table.q[self.rows[term], action]
        return total


def additive(table: Table, terms: Terms, terms_per_state: int) -> Additive:
    return Additive(table, terms, np.zeros(terms_per_state, np.uint32), np.zeros(table.q.shape[1]))
