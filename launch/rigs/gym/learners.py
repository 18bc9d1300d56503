"""The general learners, with defaults for a world of which only the size is known."""

from trundle.controllers.contract import Recipe
from trundle.controllers.learning.boxes import BOXES
from trundle.controllers.learning.genetic import GENETIC
from trundle.controllers.learning.planning.learners import MODEL_BASED, MOST_EDGES, SweepingSettings
from trundle.controllers.learning.q import Q
from trundle.controllers.random import RANDOM

STEPS = 50_000  # Of training.
EXPLORING_SHARE = 0.2  # Of those, enough to try each action in each state until it is known.


def controllers_for(pairs: int) -> dict[str, Recipe]:
    """Return the learners for this many pairs of a state and an action, the default first."""
    tries = max(1, int(EXPLORING_SHARE * STEPS / pairs))
    model = {
        "gamma": 0.99,
        "optimism": 100,  # The return of 1 a step, for ever.
        "known_after": tries,
        "epsilon": 0.1,  # Those few tries may have been unlucky.
    }
    recipes = {name: recipe.with_defaults(**model) for name, recipe in MODEL_BASED.items()}
    # A constant rate would never average luck out.
    recipes["q"] = Q.with_defaults(gamma=0.99, alpha=1, rate="decaying", k=10)
    default = "sweeping" if pairs * SweepingSettings().successors <= MOST_EDGES else "q"
    others = {"boxes": BOXES, "genetic": GENETIC, "random": RANDOM}
    return {default: recipes[default], **recipes, **others}
