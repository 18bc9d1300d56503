"""Q-learning on the cart-pole's four numbers, with each store that generalises over them."""

import numpy as np
from pydantic import Field

from trundle.controllers.cartpole.space import Reversed, fine_space, fine_state
from trundle.controllers.cartpole.task import BalanceProblem, TaskSettings
from trundle.controllers.contract import Problem, Recipe
from trundle.controllers.learning.credit import Monolithic
from trundle.controllers.learning.exploration import Strategy
from trundle.controllers.learning.generalising.settings import (
    ClusteringSettings,
    HierarchicalSettings,
    NeighboursSettings,
    NetworkSettings,
    StoreSettings,
    TreeSettings,
)
from trundle.controllers.learning.reuse import Mirror, replay


class BalanceStoreSettings(StoreSettings):
    gamma: float = Field(0.999, ge=0, lt=1)
    epsilon: float = Field(0.01, ge=0, le=1)
    replays: int = Field(0, ge=0, le=1000)
    """Remembered steps that it learns from again, after each step."""
    memory: int = Field(100_000, ge=1, le=1_000_000)
    """Steps kept for replay."""
    mirror: bool = True
    """Also learns from each step's mirror image."""


class BalanceNetworkSettings(BalanceStoreSettings, NetworkSettings):
    gamma: float = Field(0.99, ge=0, lt=1)
    replays: int = Field(1, ge=0, le=1000)
    alpha: float = Field(0.001, gt=0, le=1)
    gain: float = Field(3, gt=0, le=1000)


class BalanceNeighboursSettings(BalanceStoreSettings, NeighboursSettings):
    gamma: float = Field(0.998, ge=0, lt=1)
    exploration: Strategy = "greedy"
    mirror: bool = False  # With it, the frozen policy falls far sooner.
    alpha: float = Field(0.5, gt=0, le=1)
    examples: int = Field(500, ge=1, le=20_000)
    neighbours: int = Field(3, ge=1, le=100)
    spacing: float = Field(0.17, ge=0, le=100)
    blur: float = Field(0.1, ge=1e-6, le=100)


class BalanceTreeSettings(BalanceStoreSettings, TreeSettings):
    gamma: float = Field(0.998, ge=0, lt=1)
    epsilon: float = Field(0.02, ge=0, le=1)
    replays: int = Field(1, ge=0, le=1000)
    alpha: float = Field(0.2, gt=0, le=1)
    k: float = Field(1500, ge=0.001)
    trunk: int = Field(4, ge=0, le=8)
    splits: int = Field(200, ge=0, le=10_000)
    significance: float = Field(10, gt=0, le=1e9)


class BalanceClusteringSettings(BalanceStoreSettings, ClusteringSettings):
    alpha: float = Field(0.14, gt=0, le=1)
    width: float = Field(0.3, ge=1e-6, le=100)
    doubt: float = Field(0.008, ge=0, lt=1)
    prior: float = Field(0.0004, ge=0, le=1)
    least_match: float = Field(0.11, ge=0, lt=1)
    value_gap: float = Field(1, gt=0, le=1e9)
    merge_distance: float = Field(0.02, ge=0, le=100)


class BalanceHierarchicalSettings(BalanceStoreSettings, HierarchicalSettings):
    gamma: float = Field(0.9999, ge=0, lt=1)
    alpha: float = Field(0.6, gt=0, le=1)
    k: float = Field(600, ge=0.001)
    levels: int = Field(15, ge=1, le=17)


def _build(
    problem: Problem, rng: np.random.Generator, settings: BalanceStoreSettings
) -> Monolithic:
    task = problem.task if isinstance(problem, BalanceProblem) else TaskSettings()
    learner = settings.learner_in(fine_space(), problem.actions, rng)
    numbering = fine_state(task)
    if settings.mirror:
        learner = Mirror(learner, Reversed(numbering.states - 1))
    return Monolithic(numbering, replay(learner, settings.replays, settings.memory, rng))


STORES = {
    "network": Recipe(BalanceNetworkSettings, _build, uses_states=False),
    "neighbours": Recipe(BalanceNeighboursSettings, _build, uses_states=False),
    "tree": Recipe(BalanceTreeSettings, _build, uses_states=False),
    "clustering": Recipe(BalanceClusteringSettings, _build, uses_states=False),
    "hierarchical": Recipe(BalanceHierarchicalSettings, _build, uses_states=False),
}
