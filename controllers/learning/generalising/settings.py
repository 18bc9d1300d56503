"""Each store's settings, and how they make it. The defaults suit states made of bits."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Literal

import numpy as np
from pydantic import Field

from trundle.controllers.learning.generalising.clusters import Likeness, clusters
from trundle.controllers.learning.generalising.divergence import watched
from trundle.controllers.learning.generalising.hierarchy import hierarchy
from trundle.controllers.learning.generalising.neighbours import neighbours
from trundle.controllers.learning.generalising.neural import Neural, neural
from trundle.controllers.learning.generalising.space import Space
from trundle.controllers.learning.generalising.tree import tree
from trundle.controllers.learning.learner import Learner
from trundle.controllers.learning.q import QSettings, RuleSettings
from trundle.controllers.learning.stores import Store

Wrap = Callable[[Store], Store]


class StoreSettings(RuleSettings):
    """Q-learning with values in a store that generalises."""

    @abstractmethod
    def store(self, space: Space, actions: int, rng: np.random.Generator) -> Store: ...

    def learner_in(
        self, space: Space, actions: int, rng: np.random.Generator, wrap: Wrap = lambda same: same
    ) -> Learner:
        return self.learner(wrap(self.store(space, actions, rng)), rng)


class NetworkSettings(StoreSettings):
    alpha: float = Field(0.0015, gt=0, le=1)
    """Adam's step size: about how far a weight moves after each batch."""
    units: int = Field(16, ge=1, le=512)
    """Rectified units in each of the two hidden layers."""
    batch: int = Field(16, ge=1, le=100_000)
    """Updates whose gradients are summed before the weights move."""
    gain: float = Field(1, gt=0, le=1000)
    """What the whole range of an axis spans as an input."""

    def store(self, space: Space, actions: int, rng: np.random.Generator) -> Neural:
        return neural(space, actions, self.units, self.batch, self.alpha, self.gain, rng)

    def learner_in(
        self, space: Space, actions: int, rng: np.random.Generator, wrap: Wrap = lambda same: same
    ) -> Learner:
        store = self.store(space, actions, rng)
        return watched(self.learner(wrap(store), rng), store, self.gamma)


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

    def store(self, space: Space, actions: int, rng: np.random.Generator) -> Store:
        return neighbours(
            space, actions, self.examples, self.neighbours, self.spacing, self.blur, self.alpha
        )


class TreeSettings(StoreSettings, QSettings):
    alpha: float = Field(0.1, gt=0, le=1)
    rate: Literal["constant", "decaying"] = "decaying"
    trunk: int = Field(2, ge=0, le=8)
    """Levels that are halved from the start, each along the next axis."""
    splits: int = Field(500, ge=0, le=10_000)
    """The most leaves that are halved after that, over all behaviours. Then only values change."""
    significance: float = Field(20, gt=0, le=1e9)
    """The chi-squared between the errors in a leaf's two halves at which it is halved."""

    def store(self, space: Space, actions: int, rng: np.random.Generator) -> Store:
        table = self.table(space.copies * (2 * 2**self.trunk - 1) + 2 * self.splits, actions)
        return tree(space, table, self.trunk, self.significance)


class ClusteringSettings(StoreSettings):
    alpha: float = Field(0.05, gt=0, le=1)
    """A cluster's value is the mean of its samples, until the newest would weigh less than this."""
    clusters: int = Field(200, ge=1, le=2000)
    """The most clusters for each action and behaviour. Then a sample joins its best match."""
    width: float = Field(1, ge=1e-6, le=100)
    """The difference along one axis at which a match falls to `doubt`. An axis is 1 long."""
    doubt: float = Field(0.1, ge=0, lt=1)
    """The least that one axis multiplies a match by. At 0, one unseen bit rules a cluster out."""
    prior: float = Field(0, ge=0, le=1)
    """The weight of a value of 0 in each mean. It prevails where no cluster matches better."""
    least_match: float = Field(0.001, ge=0, lt=1)
    """A sample joins a cluster only if P(state | cluster) is above this."""
    value_gap: float = Field(2.5, gt=0, le=1e9)
    """A sample joins a cluster, or two clusters merge, only if their values are this close."""
    merge_distance: float = Field(0.9, ge=0, le=100)
    """Two clusters merge only if their centres are this close."""

    def store(self, space: Space, actions: int, rng: np.random.Generator) -> Store:
        likeness = Likeness(*(getattr(self, name) for name in Likeness._fields))
        return clusters(space, actions, self.clusters, likeness, self.alpha)


class HierarchicalSettings(StoreSettings, QSettings):
    alpha: float = Field(0.15, gt=0, le=1)
    rate: Literal["constant", "decaying"] = "decaying"  # So the coarse levels settle first.
    k: float = Field(300, ge=0.001)
    levels: int = Field(11, ge=1, le=17)
    """The first level is one cell, and each of the others has twice as many as the last."""

    def store(self, space: Space, actions: int, rng: np.random.Generator) -> Store:
        table = self.table(space.copies * (2**self.levels - 1), actions)
        return hierarchy(space, table, self.levels)
