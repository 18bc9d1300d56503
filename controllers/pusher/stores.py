"""Q-learning on the box-pusher's bits, with each store that generalises over them."""

import numpy as np
from pydantic import Field

from trundle.controllers.contract import Problem, Recipe
from trundle.controllers.learning.credit import PerBehaviour
from trundle.controllers.learning.generalising.settings import (
    ClusteringSettings,
    HierarchicalSettings,
    NeighboursSettings,
    NetworkSettings,
    StoreSettings,
    TreeSettings,
)
from trundle.controllers.pusher.space import bits
from trundle.controllers.pusher.thrift import ThriftSettings


class PushStoreSettings(ThriftSettings, StoreSettings):
    replays: int = Field(4, ge=0, le=1000)


class PushNetworkSettings(PushStoreSettings, NetworkSettings):
    pass


class PushNeighboursSettings(PushStoreSettings, NeighboursSettings):
    pass


class PushTreeSettings(PushStoreSettings, TreeSettings):
    pass


class PushClusteringSettings(PushStoreSettings, ClusteringSettings):
    pass


class PushHierarchicalSettings(PushStoreSettings, HierarchicalSettings):
    pass


def _build(problem: Problem, rng: np.random.Generator, settings: PushStoreSettings) -> PerBehaviour:
    space = bits(len(problem.behaviours))
    learner = settings.learner_in(space, problem.actions, rng, settings.pruned)
    return settings.controller(learner, problem, rng)


STORES = {
    "network": Recipe(PushNetworkSettings, _build),
    "neighbours": Recipe(PushNeighboursSettings, _build),
    "tree": Recipe(PushTreeSettings, _build),
    "clustering": Recipe(PushClusteringSettings, _build),
    "hierarchical": Recipe(PushHierarchicalSettings, _build),
}
