"""The `[world]` section of a grid world: a whole Markov decision process."""

from typing import Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from trundle.robot.arrays import Floats
from trundle.robot.settings import Settings
from trundle.sim.games.gridworld.grid import Grid, Mask, grid_of
from trundle.sim.games.gridworld.text import MOST_REWARD, read_grid, tidied

FOUR_BY_THREE = ". . . +1\n. # . -1\n. . . ."


class GridSettings(Settings):
    """By default, the 4x3 world of Russell and Norvig."""

    grid: str = FOUR_BY_THREE
    """A line for each row: . is floor, # a wall, S a start, and a number an exit that pays it."""
    start: tuple[int, int] | None = None
    """The x and y of every start, from [1, 1] at the bottom left. Unset: an S, or else anywhere."""
    step_reward: float = Field(-0.04, ge=-MOST_REWARD, le=MOST_REWARD)
    """What each step from a floor cell pays."""
    slip: float = Field(0.2, ge=0, le=1)
    """The chance that a move goes at right angles instead, half of it to each side."""
    gamma: float = Field(1, ge=0, le=1)
    """The discount, for the exact values and for the learner alike."""

    @field_validator("grid")
    @classmethod
    def _tidy(cls, text: str) -> str:
        return tidied(read_grid(text))

    @model_validator(mode="after")
    def _check(self) -> Self:
        grid = self.cells()
        if grid.exits.all():
            raise ValueError("the grid has no floor to start on. Make some cell a . or an S.")
        if not self.starts().any():
            width, height = grid.size()
            raise ValueError(
                f"start = {list(self.start or ())} is a wall, an exit or off the grid. Give the "
                f"x and y of a floor cell, from [1, 1] at the bottom left to [{width}, {height}]."
            )
        if self.gamma == 1:
            self._check_values_are_finite(grid)
        return self

    def _check_values_are_finite(self, grid: Grid) -> None:
        if len(shut_in := np.flatnonzero(~grid.reached_from(grid.exits))):
            raise ValueError(
                f"no exit can be reached from {grid.typed_at(shut_in[0])} of the grid, and with "
                "gamma = 1 every trial must be able to end. Open a way to an exit, such as +1, "
                "or set world.gamma below 1."
            )
        if self.step_reward > 0:
            raise ValueError(
                f"step_reward = {self.step_reward:g} pays for never leaving "
                f"{grid.typed_at(int(grid.exits.argmin()))} of the grid, or any other floor, and "
                "with gamma = 1 that pay has no bound. Make it 0 or less, or set world.gamma "
                "below 1."
            )

    def cells(self) -> Grid:
        return grid_of(self.grid)

    def starts(self) -> Mask:
        grid = self.cells()
        if self.start:
            there: Mask = np.array([place == self.start for place in grid.places])
            return there & ~grid.exits
        return grid.marked_starts if grid.marked_starts.any() else ~grid.exits

    def rewards(self) -> Floats:
        """Return R(s), which the step from each cell pays."""
        grid = self.cells()
        return np.where(grid.exits, grid.payoffs, self.step_reward)

    def most_return(self) -> float:
        """Return a bound on every value, from the rewards alone."""
        for_ever = self.step_reward / (1 - self.gamma) if self.step_reward > 0 else 0.0
        return max(float(self.cells().payoffs.max()), for_ever)
