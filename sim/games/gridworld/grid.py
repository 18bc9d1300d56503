"""A grid's cells, numbered in reading order without the walls, and how they join."""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trundle.robot.arrays import Floats, Ints, constant
from trundle.sim.games.gridworld.text import START, WALL, Row, is_exit, read_grid

Mask = NDArray[np.bool_]  # By cell.


class Move(IntEnum):
    """Clockwise, so that the moves on either side of one are at right angles to it."""

    UP = 0
    RIGHT = 1
    DOWN = 2
    LEFT = 3


HEADINGS = (0, 1), (1, 0), (0, -1), (-1, 0)


class Grid(NamedTuple):
    rows: list[Row]
    places: list[tuple[int, int]]  # x and y. The bottom left is (1, 1), as in the textbook.
    neighbours: Ints  # By move and cell. A move into a wall or off the edge stays put.
    exits: Mask
    payoffs: Floats  # Zero but for the exits.
    marked_starts: Mask

    def size(self) -> tuple[int, int]:
        return len(self.rows[0].cells), len(self.rows)

    def typed_at(self, cell: int) -> str:
        x, y = self.places[cell]
        return self.rows[-y].place(x - 1)

    def reached_from(self, sources: Mask) -> Mask:
        """Return the cells that can be walked to from these, without passing through an exit."""
        reached, waiting = sources.copy(), np.flatnonzero(sources).tolist()
        around = self.neighbours.T.tolist()
        while waiting:
            for cell in around[waiting.pop()]:
                if not reached[cell]:
                    reached[cell] = True
                    if not self.exits[cell]:
                        waiting.append(cell)
        return reached


@lru_cache(maxsize=4)
def grid_of(text: str) -> Grid:
    rows = read_grid(text)
    cells = {
        (x, len(rows) - down): cell
        for down, row in enumerate(rows)
        for x, cell in enumerate(row.cells, 1)
        if cell != WALL
    }
    numbers = {place: number for number, place in enumerate(cells)}
    neighbours = [
        [numbers.get((x + right, y + up), here) for (x, y), here in numbers.items()]
        for right, up in HEADINGS
    ]
    return Grid(
        rows,
        list(cells),
        constant(neighbours, np.int64),
        exits=constant([is_exit(cell) for cell in cells.values()], bool),
        payoffs=constant([float(cell) if is_exit(cell) else 0 for cell in cells.values()]),
        marked_starts=constant([cell == START for cell in cells.values()], bool),
    )
