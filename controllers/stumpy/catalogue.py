"""The crawler's controllers by name, the default first. Its world is deterministic."""

from trundle.controllers.contract import Recipe
from trundle.controllers.learning.planning.learners import (
    CERTAINTY_EQUIVALENT,
    ONE_BACKUP,
    SWEEPING,
)
from trundle.controllers.learning.q import Q
from trundle.controllers.random import RANDOM

GAMMA = 0.99  # At 0.95 a quicker, poorer stroke looks best to a planner.
OPTIMISM_M = 2  # The standard body's best return is about 0.8 m.

CONTROLLERS: dict[str, Recipe] = {
    "certainty-equivalent": CERTAINTY_EQUIVALENT.with_defaults(gamma=GAMMA, optimism=OPTIMISM_M),
    # Single backups are slow to wear optimism off.
    "one-backup": ONE_BACKUP.with_defaults(gamma=GAMMA, optimism=1),
    "sweeping": SWEEPING.with_defaults(gamma=GAMMA, optimism=OPTIMISM_M),
    # With an alpha of 1, this is the rule for deterministic worlds: Q = r + gamma * max Q'.
    "q": Q.with_defaults(alpha=1, gamma=0.95, epsilon=0.8),
    "random": RANDOM,
}
