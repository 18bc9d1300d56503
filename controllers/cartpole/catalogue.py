"""The cart-pole's controllers by name, the default first, with defaults that suit its reward."""

from trundle.controllers.cartpole.fine_grid import on_fine_grid
from trundle.controllers.cartpole.lqr import LQR
from trundle.controllers.contract import Recipe
from trundle.controllers.learning.boxes import BOXES
from trundle.controllers.learning.genetic import GENETIC
from trundle.controllers.learning.planning.learners import (
    CERTAINTY_EQUIVALENT,
    ONE_BACKUP,
    SWEEPING,
)
from trundle.controllers.learning.q import Q
from trundle.controllers.learning.settling import settling
from trundle.controllers.learning.stores.clusters import ClusteringSettings
from trundle.controllers.learning.stores.hierarchy import HierarchicalSettings
from trundle.controllers.learning.stores.neighbours import NeighboursSettings
from trundle.controllers.learning.stores.neural import NetworkSettings
from trundle.controllers.learning.stores.tree import TreeSettings
from trundle.controllers.random import RANDOM

# What follows a box depends on the policy, so the model soon forgets, and random pushes keep the
# other action's part of it fresh. It changes at every step, so planning must be held to a budget.
MODEL = {"gamma": 0.98, "optimism": 0, "memory": 14, "known_after": 3, "epsilon": 0.05}

STORES = {
    "network": on_fine_grid(NetworkSettings, gamma=0.99, replays=1, alpha=0.001, gain=3),
    "neighbours": on_fine_grid(
        NeighboursSettings,
        gamma=0.998,
        exploration="greedy",
        mirror=False,  # With it, the frozen policy falls far sooner.
        alpha=0.5,
        examples=500,
        neighbours=3,
        spacing=0.17,
        blur=0.1,
    ),
    "tree": on_fine_grid(
        TreeSettings,
        gamma=0.995,
        epsilon=0.015,
        alpha=0.35,
        k=500,
        trunk=6,
        splits=200,
        significance=35,
    ),
    "clustering": on_fine_grid(
        ClusteringSettings,
        alpha=0.14,
        width=0.3,
        doubt=0.008,
        prior=0.0004,
        least_match=0.11,
        value_gap=1,
        merge_distance=0.02,
    ),
    "hierarchical": on_fine_grid(HierarchicalSettings, gamma=0.9999, alpha=0.6, k=600, levels=15),
}
CONTROLLERS: dict[str, Recipe] = {
    "boxes": BOXES,
    "lqr": LQR,
    "genetic": GENETIC,
    # Its values start at 0, the best possible, so it explores even though it is greedy.
    "q": Q.with_defaults(gamma=0.999, alpha=0.35, exploration="greedy"),
    **STORES,
    "certainty-equivalent": settling(CERTAINTY_EQUIVALENT).with_defaults(**MODEL, sweeps=1),
    "one-backup": settling(ONE_BACKUP).with_defaults(**MODEL),
    "sweeping": settling(SWEEPING).with_defaults(**MODEL, backups=5),
    "random": RANDOM,
}
