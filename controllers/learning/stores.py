"""Ways to hold action values. They differ in how far one update generalises."""

import math
from typing import NamedTuple, Protocol

import numpy as np

from trundle.robot.arrays import Floats, Indices, Learned, Scratch
from trundle.robot.kernel import part


class Store(Protocol):
    def values(self, state: int) -> Floats:
        """Return the value of each action. The result is good until the next call."""

    def move(self, state: int, action: int, target: float) -> None:
        """Move one value towards a target."""


@part
class Table(NamedTuple):
    """One value per row and action, each with its own learning rate, alpha * K / (K + t).

    t counts the earlier updates of that value.
    """

    q: Learned
    updates: Learned
    alpha: float
    per_k: float  # 1 / K; zero for a constant rate.

    def values(self, state: int) -> Floats:
        row: Floats = self.q[state]
        return row

    def move(self, state: int, action: int, target: float) -> None:
        self.correct(state, action, target - self.q[state, action])

    def correct(self, row: int, action: int, error: float) -> None:
        self.q[row, action] += self.alpha / (1 + self.per_k * self.updates[row, action]) * error
        self.updates[row, action] += 1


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


@part
class Additive(NamedTuple):
    """A value is the sum of one term per feature of the state, so each step teaches many states.

    The table may be several copies of the features, one per copy of the state space.
    """

    table: Table
    features: Indices  # One row per state, of rows of the table.
    features_per_copy: int
    total: Scratch

    def values(self, state: int) -> Floats:
        first, features = self.rows_of(state)
        for action in range(len(self.total)):
            self.total[action] = self.sum(first, features, action)
        return self.total

    def move(self, state: int, action: int, target: float) -> None:
        first, features = self.rows_of(state)
        share = (target - self.sum(first, features, action)) / len(features)
        for feature in features:
            self.table.correct(first + feature, action, share)

    def rows_of(self, state: int) -> tuple[int, Indices]:
        copy, within = divmod(state, len(self.features))
        return copy * self.features_per_copy, self.features[within]

    def sum(self, first: int, features: Indices, action: int) -> float:
        total = 0.0
        for feature in features:
            total += self.table.q[first + feature, action]
        return total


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


def table(rows: int, actions: int, alpha: float, k: float | None) -> Table:
    return Table(np.zeros((rows, actions)), np.zeros((rows, actions)), alpha, 1 / k if k else 0.0)
