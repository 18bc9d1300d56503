"""The crawler's controllers by name. The default comes first."""

from trundle.controllers.contract import Recipe
from trundle.controllers.random import RANDOM
from trundle.controllers.stumpy.learners import MODEL_BASED, Q

CONTROLLERS: dict[str, Recipe] = {**MODEL_BASED, "q": Q, "random": RANDOM}
