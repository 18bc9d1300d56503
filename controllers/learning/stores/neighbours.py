"""Values at remembered states, interpolated between the nearest few."""

from typing import NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.learning.stores.rankings import Rankings, rankings
from trundle.controllers.learning.stores.settings import StoreSettings
from trundle.controllers.learning.stores.space import Space
from trundle.robot.arrays import Floats, Ints, Learned, LearnedInts, Scratch, ScratchInts
from trundle.robot.kernel import large_kernel, part


@part
class Neighbours(NamedTuple):
    """A value is the mean over the k nearest examples, weighted by 1 / (distance² + blur²).

    Each of those moves by its share of the error. A state further than `spacing` from every
    example becomes one. A full memory takes no more, and its examples' values learn on.
    """

    space: Space
    examples: Learned  # By copy, axis and example, so that many distances are found at once.
    example_values: Learned  # By copy, example and action.
    held: LearnedInts  # How many examples each copy has.
    spacing: float
    blur: float
    alpha: float
    rankings: Rankings
    # `held` as this store's own moves left it. While the two differ, the examples are a loaded
    # policy's, or the guard has taken the newest back, and the rankings do not hold.
    ranked: ScratchInts
    squares: Scratch  # Of the distances from the last point to the examples that were new to it.
    shares: Scratch  # The weights of its neighbours, which sum to 1.
    result: Scratch

    def values(self, state: int) -> Floats:
        copy, point = self.space.locate(state)
        nearest, _ = self.search(state, copy, point)
        for action in range(len(self.result)):
            self.result[action] = self.mean(copy, nearest, action)
        return self.result

    def move(self, state: int, action: int, target: float) -> None:
        copy, point = self.space.locate(state)
        if self.ranked[copy] != self.held[copy]:
            self.rankings.forget()
            self.ranked[copy] = self.held[copy]
        nearest, least_square = self.search(state, copy, point)
        if least_square > self.spacing**2 and self.held[copy] < len(self.squares):
            self.remember(copy, point, nearest)
            nearest, _ = self.search(state, copy, point)
        change = self.alpha * (target - self.mean(copy, nearest, action))
        for rank in range(len(nearest)):
            self.example_values[copy, nearest[rank], action] += self.shares[rank] * change

    def remember(self, copy: int, point: Floats, nearest: Ints) -> None:
        """Add an example, with the values that its neighbours give it."""
        new = self.held[copy]
        self.held[copy] = self.ranked[copy] = new + 1
        for axis in range(len(point)):
            self.examples[copy, axis, new] = point[axis]
        for action in range(len(self.result)):
            self.example_values[copy, new, action] = self.mean(copy, nearest, action)

    def mean(self, copy: int, nearest: Ints, action: int) -> float:
        value = 0.0
        for rank in range(len(nearest)):
            value += self.shares[rank] * self.example_values[copy, nearest[rank], action]
        return value

    def search(self, state: int, copy: int, point: Floats) -> tuple[Ints, float]:
        """Work out `shares`. Return the neighbours, and the squared distance to the nearest."""
        rankings, held = self.rankings, self.held[copy]
        row = rankings.row_of(state) if self.ranked[copy] == held else rankings.spare_row()
        first = rankings.compared[row]
        if first < held:
            squares = self.squares[first:held]
            _measure(self.examples[copy], first, point, self.space.importance, squares)
            rankings.offer(row, squares)
        found, total = min(held, len(self.shares)), 0.0
        for rank in range(found):
            self.shares[rank] = 1 / (rankings.squares[row, rank] + self.blur**2)
            total += self.shares[rank]
        for rank in range(found):
            self.shares[rank] /= total
        return rankings.nearest[row, :found], rankings.squares[row, 0]


@large_kernel
def _measure(
    examples: Floats, first: int, point: Floats, importance: Floats, squares: Floats
) -> None:
    """Fill `squares` with the squared distances from a point to the examples from `first` on."""
    squares.fill(0)
    for axis in range(len(point)):
        here, weight, coordinates = point[axis], importance[axis], examples[axis, first:]
        for example in range(len(squares)):
            gap = coordinates[example] - here
            squares[example] += weight * gap * gap


class NeighboursSettings(StoreSettings):
    alpha: float = Field(0.3, gt=0, le=1)
    """The learning rate: the share of an error that the neighbours divide among them."""
    examples: int = Field(1000, ge=1, le=20_000)
    """The most states remembered, for each behaviour. Then only their values change."""
    neighbours: int = Field(8, ge=1, le=100)
    """How many of the nearest examples make up a value."""
    spacing: float = Field(1.7, ge=0, le=100)
    """A state further than this from every example is remembered. An axis is 1 long."""
    blur: float = Field(1, ge=1e-6, le=100)
    """A neighbour weighs 1 / (distance² + blur²)."""

    def store(self, space: Space, actions: int, rng: np.random.Generator) -> Neighbours:
        return Neighbours(
            space,
            examples=np.zeros((space.copies, len(space.importance), self.examples)),
            example_values=np.zeros((space.copies, self.examples, actions)),
            held=np.zeros(space.copies, np.int64),
            spacing=self.spacing,
            blur=self.blur,
            alpha=self.alpha,
            rankings=rankings(self.neighbours),
            ranked=np.zeros(space.copies, np.int64),
            squares=np.zeros(self.examples),
            shares=np.zeros(self.neighbours),
            result=np.zeros(actions),
        )
