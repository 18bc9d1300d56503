"""Values at many resolutions, from coarse to fine."""

from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.learning.stores.additive import Additive, Rows, additive
from trundle.controllers.learning.stores.settings import StoreSettings
from trundle.controllers.learning.stores.space import Space, zoom
from trundle.controllers.learning.stores.table import RateSettings
from trundle.robot.kernel import part


@part
class Levels(NamedTuple):
    """A value has one term from each level, which corrects the coarser ones.

    The top level is one cell. Each next level halves every cell, along each axis in turn. A fine
    cell that has never been met adds nothing, so its value is that of the coarse cells round it.
    """

    space: Space
    cells: int  # In each copy. They form a heap: cell n is halved into cells 2n + 1 and 2n + 2.

    def find(self, state: int, rows: Rows) -> None:
        copy, point = self.space.locate(state)
        cell = axis = 0
        for level in range(len(rows)):
            rows[level] = copy * self.cells + cell
            cell = 2 * cell + 1 + zoom(point, axis)
            axis = axis + 1 if axis + 1 < len(point) else 0


class HierarchicalSettings(RateSettings, StoreSettings):
    alpha: float = Field(0.15, gt=0, le=1)
    rate: Literal["constant", "decaying"] = "decaying"  # So the coarse levels settle first.
    k: float = Field(300, ge=0.001)
    levels: int = Field(11, ge=1, le=17)
    """The first level is one cell, and each of the others has twice as many as the last."""

    def store(self, space: Space, actions: int, rng: np.random.Generator) -> Additive:
        cells = 2**self.levels - 1
        table = self.table(space.copies * cells, actions)
        return additive(table, Levels(space, cells), self.levels)
