"""Values in the leaves of a decision tree that grows where they are wrong."""

from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.learning.stores.settings import StoreSettings
from trundle.controllers.learning.stores.space import Space, half_of, zoom
from trundle.controllers.learning.stores.table import RateSettings, Table
from trundle.robot.arrays import Floats, LearnedInts, Log, Scratch
from trundle.robot.kernel import part

COUNT, SUM, SQUARES = range(3)  # What is kept of a set of errors.


@part
class Tree(NamedTuple):
    """Halves a leaf once its errors differ significantly between the halves, along some axis.

    The idea is that of the G algorithm (Chapman and Kaelbling, 1991). New leaves inherit their
    parent's values. With no rows left in the table it stops growing, and its leaves learn on.
    """

    space: Space
    table: Table  # A row for each node. The first are the roots, one for each copy.
    split_axis: LearnedInts
    first_child: LearnedInts  # 0 for a leaf. The other child follows it.
    nodes: LearnedInts  # How many are in use.
    errors: Log  # A row for each node, axis, half and action.
    significance: float
    result: Scratch

    def values(self, state: int) -> Floats:
        leaf, _ = self.leaf_of(state)
        for action in range(len(self.result)):
            self.result[action] = self.table.q[leaf, action]
        return self.result

    def move(self, state: int, action: int, target: float) -> None:
        leaf, point = self.leaf_of(state)
        error = target - self.table.q[leaf, action]
        self.table.correct(leaf, action, error)
        if self.nodes[0] == len(self.first_child):
            return
        best_axis, best_score = -1, self.significance
        for axis in range(len(point)):
            row = self.row_of(leaf, axis, half_of(point[axis]), action)
            self.errors[row, COUNT] += 1
            self.errors[row, SUM] += error
            self.errors[row, SQUARES] += error * error
            score = self.score(leaf, axis, action)
            if score > best_score:
                best_axis, best_score = axis, score
        if best_axis >= 0:
            self.split(leaf, best_axis)

    def leaf_of(self, state: int) -> tuple[int, Floats]:
        """Return a state's leaf, and where in that leaf it lies."""
        node, point = self.space.locate(state)
        while self.first_child[node]:
            node = self.first_child[node] + zoom(point, self.split_axis[node])
        return node, point

    def score(self, leaf: int, axis: int, action: int) -> float:
        """Return n times the share of the errors' variance that halving would explain.

        If the halves are alike, this is about chi-squared with one degree of freedom.
        """
        errors = self.errors
        low, high = self.row_of(leaf, axis, 0, action), self.row_of(leaf, axis, 1, action)
        lows, highs = errors[low, COUNT], errors[high, COUNT]
        if not (lows and highs):
            return 0.0
        count, total = lows + highs, errors[low, SUM] + errors[high, SUM]
        squares = errors[low, SQUARES] + errors[high, SQUARES]
        scatter = squares - total * total / count
        if not scatter > 1e-9 * squares:  # Less is only rounding.
            return 0.0
        gap = errors[low, SUM] / lows - errors[high, SUM] / highs
        return float(lows * highs * gap * gap / scatter)

    def split(self, leaf: int, axis: int) -> None:
        first = self.nodes[0]
        self.split_axis[leaf], self.first_child[leaf], self.nodes[0] = axis, first, first + 2
        for child in range(first, first + 2):
            for action in range(len(self.result)):
                self.table.q[child, action] = self.table.q[leaf, action]

    def row_of(self, node: int, axis: int, half: int, action: int) -> int:
        return ((node * len(self.space.importance) + axis) * 2 + half) * len(self.result) + action


class TreeSettings(RateSettings, StoreSettings):
    alpha: float = Field(0.1, gt=0, le=1)
    rate: Literal["constant", "decaying"] = "decaying"
    trunk: int = Field(2, ge=0, le=8)
    """Levels that are halved from the start, each along the next axis."""
    splits: int = Field(500, ge=0, le=10_000)
    """The most leaves that are halved after that, over all behaviours. Then only values change."""
    significance: float = Field(20, gt=0, le=1e9)
    """The chi-squared between the errors in a leaf's two halves at which it is halved."""

    def store(self, space: Space, actions: int, rng: np.random.Generator) -> Tree:
        """Begin with a trunk, since one leaf may act too badly to learn where to split."""
        axes = len(space.importance)
        nodes = space.copies * (2 * 2**self.trunk - 1) + 2 * self.splits
        tree = Tree(
            space,
            self.table(nodes, actions),
            split_axis=np.zeros(nodes, np.int64),
            first_child=np.zeros(nodes, np.int64),
            nodes=np.array([space.copies], np.int64),
            errors=np.zeros((nodes * axes * 2 * actions, 3)),
            significance=self.significance,
            result=np.zeros(actions),
        )
        for level in range(self.trunk):
            for leaf in np.flatnonzero(tree.first_child[: tree.nodes[0]] == 0):
                tree.split(int(leaf), level % axes)
        return tree
