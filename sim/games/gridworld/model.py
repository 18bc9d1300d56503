"""A walk in a grid world."""

from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Floats, Ints, constant
from trundle.robot.kernel import part
from trundle.sim.games.gridworld.grid import Mask, Move
from trundle.sim.games.gridworld.settings import GridSettings

MOVES = len(Move)
NO_MOVE = -1

CELL, LAST_CELL, ACTION = range(3)


class Reading(NamedTuple):
    cell: int
    reward: float = 0.0  # Of the cell that the last step was taken from.
    left: bool = False  # Whether that was an exit.
    action: int = NO_MOVE  # As it was meant, whichever way it went.


@part
class Walk(NamedTuple):
    """A step pays R(s) of the cell that it is taken from. Any step from an exit ends the trial."""

    walker: Ints
    neighbours: Ints
    rewards: Floats
    exits: Mask
    starts: Ints
    best_payoff: float
    slip: float
    rng: np.random.Generator

    def reset(self) -> Reading:
        self.walker[CELL] = self.starts[int(self.rng.random() * len(self.starts))]
        self.walker[LAST_CELL], self.walker[ACTION] = self.walker[CELL], NO_MOVE
        return self.read()

    def step(self, action: int) -> Reading:
        cell, luck = self.walker[CELL], self.rng.random()
        turn = 0
        if luck < self.slip:
            turn = 1 if luck < self.slip / 2 else MOVES - 1
        self.walker[LAST_CELL], self.walker[ACTION] = cell, action
        if not self.exits[cell]:
            self.walker[CELL] = self.neighbours[(action + turn) % MOVES, cell]
        return self.read()

    def read(self) -> Reading:
        last, action = self.walker[LAST_CELL], int(self.walker[ACTION])
        reward = 0.0 if action == NO_MOVE else float(self.rewards[last])
        return Reading(int(self.walker[CELL]), reward, bool(self.exits[last]), action)

    def measures(self) -> tuple[float]:
        """Return whether it has left by an exit that pays the most."""
        reading = self.read()
        return (1.0 * (reading.left and reading.reward == self.best_payoff),)


def walk(world: GridSettings, rng: np.random.Generator) -> Walk:
    grid = world.cells()
    return Walk(
        walker=np.zeros(3, np.int64),
        neighbours=grid.neighbours,
        rewards=constant(world.rewards()),
        exits=grid.exits,
        starts=constant(np.flatnonzero(world.starts()), np.int64),
        best_payoff=float(max(grid.payoffs[grid.exits], default=0)),
        slip=world.slip,
        rng=rng,
    )
