"""The general learners, with defaults for a world of which only the size is known."""

from typing import Literal

from pydantic import Field

from trundle.controllers.contract import Recipe
from trundle.controllers.learning.boxes import BOXES
from trundle.controllers.learning.genetic import GENETIC
from trundle.controllers.learning.model_based import MOST_EDGES, ModelSettings, with_defaults
from trundle.controllers.learning.q import QSettings, plain_q
from trundle.controllers.random import RANDOM

STEPS = 50_000  # Of training.
EXPLORING_SHARE = 0.2  # Of those, enough to try each action in each state until it is known.


class GymQSettings(QSettings):
    gamma: float = Field(0.99, ge=0, lt=1)
    alpha: float = Field(1, gt=0, le=1)
    rate: Literal["constant", "decaying"] = "decaying"  # A constant one never averages luck out.
    k: float = Field(10, ge=0.001)


def controllers_for(pairs: int) -> dict[str, Recipe]:
    """Return the learners for this many pairs of a state and an action, the default first."""
    tries = max(1, int(EXPLORING_SHARE * STEPS / pairs))

    class GymModelSettings(ModelSettings):
        gamma: float = Field(0.99, ge=0, lt=1)
        optimism: float = Field(100, ge=-1e9, le=1e9)  # The return of 1 a step, for ever.
        known_after: int = Field(tries, ge=1, le=10**9)
        epsilon: float = Field(0.1, ge=0, le=1)  # Those few tries may have been unlucky.

    recipes = with_defaults(GymModelSettings) | {"q": Recipe(GymQSettings, plain_q)}
    default = "sweeping" if pairs * GymModelSettings().successors <= MOST_EDGES else "q"
    others = {"boxes": BOXES, "genetic": GENETIC, "random": RANDOM}
    return {default: recipes[default], **recipes, **others}
