"""The cart-pole's controllers by name. The default comes first."""

from trundle.controllers.cartpole.learners import MODEL_BASED, Q
from trundle.controllers.cartpole.lqr import LQR
from trundle.controllers.cartpole.stores import STORES
from trundle.controllers.contract import Recipe
from trundle.controllers.learning.boxes import BOXES
from trundle.controllers.learning.genetic import GENETIC
from trundle.controllers.random import RANDOM

CONTROLLERS: dict[str, Recipe] = {
    "boxes": BOXES,
    "lqr": LQR,
    "genetic": GENETIC,
    "q": Q,
    **STORES,
    **MODEL_BASED,
    "random": RANDOM,
}
