"""The box-pusher's controllers by name. The default comes first."""

from trundle.controllers.contract import Recipe
from trundle.controllers.learning.stores.clusters import ClusteringSettings
from trundle.controllers.learning.stores.hierarchy import HierarchicalSettings
from trundle.controllers.learning.stores.neighbours import NeighboursSettings
from trundle.controllers.learning.stores.neural import NetworkSettings
from trundle.controllers.learning.stores.tree import TreeSettings
from trundle.controllers.pusher.additive import ADDITIVE
from trundle.controllers.pusher.bits import on_bits
from trundle.controllers.pusher.boxes import BOXES
from trundle.controllers.pusher.features import ACTOR_CRITIC
from trundle.controllers.pusher.hand_coded import HAND_CODED
from trundle.controllers.pusher.tables import HAMMING, MONOLITHIC, Q
from trundle.controllers.random import RANDOM

STORES = {
    "network": on_bits(NetworkSettings),
    "neighbours": on_bits(NeighboursSettings),
    "tree": on_bits(TreeSettings).with_defaults(replays=2),  # More only cost time.
    "clustering": on_bits(ClusteringSettings),
    "hierarchical": on_bits(HierarchicalSettings),
}
CONTROLLERS: dict[str, Recipe] = {
    "additive": ADDITIVE,
    "actor-critic": ACTOR_CRITIC,
    "hamming": HAMMING,
    "q": Q,
    "monolithic": MONOLITHIC,
    **STORES,
    "boxes": BOXES,
    "hand-coded": HAND_CODED,
    "random": RANDOM,
}
