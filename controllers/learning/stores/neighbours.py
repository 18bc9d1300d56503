"""Values at remembered states, interpolated between the nearest few."""

from typing import NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.learning.stores.settings import StoreSettings
from trundle.controllers.learning.stores.space import Space
from trundle.robot.arrays import Floats, Learned, LearnedInts, Scratch, ScratchInts
from trundle.robot.kernel import part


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
    squares: Scratch  # Of the distance from the last point to each example.
    nearest: ScratchInts  # The k nearest to it, nearest first.
    shares: Scratch  # Their weights, which sum to 1.
    result: Scratch

    def values(self, state: int) -> Floats:
        copy, point = self.space.locate(state)
        self.interpolate(copy, point)
        return self.result

    def move(self, state: int, action: int, target: float) -> None:
        copy, point = self.space.locate(state)
        found = self.interpolate(copy, point)
        novel = not found or self.squares[self.nearest[0]] > self.spacing**2
        if novel and self.held[copy] < len(self.squares):
            self.remember(copy, point)
            found = self.interpolate(copy, point)
        change = self.alpha * (target - self.result[action])
        for rank in range(found):
            self.example_values[copy, self.nearest[rank], action] += self.shares[rank] * change

    def remember(self, copy: int, point: Floats) -> None:
        """Add an example, with the values that were just interpolated for it."""
        new = self.held[copy]
        self.held[copy] += 1
        for axis in range(len(point)):
            self.examples[copy, axis, new] = point[axis]
        for action in range(len(self.result)):
            self.example_values[copy, new, action] = self.result[action]

    def interpolate(self, copy: int, point: Floats) -> int:
        """Work out `result`. Return how many neighbours it came from."""
        self.measure(copy, point)
        found, total = self.rank(self.held[copy]), 0.0
        for rank in range(found):
            self.shares[rank] = 1 / (self.squares[self.nearest[rank]] + self.blur**2)
            total += self.shares[rank]
        for rank in range(found):
            self.shares[rank] /= total
        for action in range(len(self.result)):
            value = 0.0
            for rank in range(found):
                value += self.shares[rank] * self.example_values[copy, self.nearest[rank], action]
            self.result[action] = value
        return found

    def measure(self, copy: int, point: Floats) -> None:
        held, squares = self.held[copy], self.squares
        for example in range(held):
            squares[example] = 0.0
        for axis in range(len(point)):
            here, importance = point[axis], self.space.importance[axis]
            coordinates = self.examples[copy, axis]
            for example in range(held):
                gap = coordinates[example] - here
                squares[example] += importance * gap * gap

    def rank(self, held: int) -> int:
        """Fill `nearest` by insertion. Of two that are equally near, the older comes first."""
        squares, nearest = self.squares, self.nearest
        found, furthest = 0, np.inf
        for example in range(held):
            if squares[example] < furthest:
                found = min(found + 1, len(nearest))
                place = found - 1
                while place and squares[nearest[place - 1]] > squares[example]:
                    nearest[place] = nearest[place - 1]
                    place -= 1
                nearest[place] = example
                if found == len(nearest):
                    furthest = squares[nearest[found - 1]]
        return found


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
            squares=np.zeros(self.examples),
            nearest=np.zeros(self.neighbours, np.int64),
            shares=np.zeros(self.neighbours),
            result=np.zeros(actions),
        )
