"""The box-pusher's controllers by name. The default comes first."""

from trundle.controllers.contract import Recipe
from trundle.controllers.pusher.additive import ADDITIVE
from trundle.controllers.pusher.boxes import BOXES
from trundle.controllers.pusher.features import ACTOR_CRITIC
from trundle.controllers.pusher.hand_coded import HAND_CODED
from trundle.controllers.pusher.stores import STORES
from trundle.controllers.pusher.tables import HAMMING, MONOLITHIC, Q
from trundle.controllers.random import RANDOM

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
