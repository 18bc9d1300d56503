"""Values in a table, and the rate at which they learn."""

from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from trundle.robot.arrays import Floats, Learned
from trundle.robot.kernel import part
from trundle.robot.settings import Settings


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


class RateSettings(Settings):
    alpha: float = Field(0.2, gt=0, le=1)
    """The learning rate: the share of its error by which a value moves."""
    rate: Literal["constant", "decaying"] = "constant"
    """A decaying rate is alpha * k / (k + t), where t counts that value's updates."""
    k: float = Field(100, ge=0.001)
    """The number of updates after which a decaying rate has halved."""

    def table(self, rows: int, actions: int) -> Table:
        per_k = 1 / self.k if self.rate == "decaying" else 0.0
        return Table(np.zeros((rows, actions)), np.zeros((rows, actions)), self.alpha, per_k)
