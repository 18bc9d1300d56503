"""The grid world's controllers by name. They take their discount from the world."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import numpy as np
from pydantic import model_validator

from trundle.controllers.contract import Problem, Recipe
from trundle.controllers.learning.credit import Monolithic, TaskState
from trundle.controllers.learning.fixed import FixedPolicy
from trundle.controllers.learning.planning.learners import (
    CERTAINTY_EQUIVALENT,
    ONE_BACKUP,
    SWEEPING,
)
from trundle.controllers.learning.q import Q
from trundle.controllers.learning.stores.table import RateSettings
from trundle.controllers.learning.td import TemporalDifference
from trundle.controllers.random import RANDOM
from trundle.robot.arrays import Floats
from trundle.robot.errors import InputError
from trundle.robot.settings import Settings

Policies = Callable[[str], Floats]  # Gives preferences by cell and move, for `controller.policy`.

RATE = {"alpha": 1, "rate": "decaying", "k": 5}
# Chance moves the model a little at every step. Chasing that to the last digit only costs time.
TOLERANCE = 1e-4
SWEEPS = 3  # To settle takes more the wider the grid is, and the next steps go on with it anyway.


class WorldsDiscount(Settings):
    gamma: ClassVar[float]

    @model_validator(mode="before")
    @classmethod
    def _refuse_gamma(cls, table: Any) -> Any:
        if "gamma" in table:
            raise ValueError("here gamma belongs to the world, as U* does. Set world.gamma.")
        return table


class TDSettings(WorldsDiscount, RateSettings):
    policy: str = "optimal"
    """What it follows: "optimal", "random", or the grid with ^, >, v or < in each floor cell."""


def _td(
    policies: Policies, problem: Problem, rng: np.random.Generator, settings: TDSettings
) -> Monolithic:
    policy = FixedPolicy(policies(settings.policy), rng)
    if len(policy.preferences) != problem.states:
        raise InputError("td needs a task with one state for each cell. Use gridworld's, or q.")
    learner = TemporalDifference(settings.table(problem.states, 1), policy, settings.gamma)
    return Monolithic(TaskState(problem.states), learner)


def controllers_for(discount: float, most_return: float, policies: Policies) -> dict[str, Recipe]:
    """Return the controllers for one world, the default first."""

    class Discounted(WorldsDiscount):
        gamma: ClassVar[float] = discount

    # A move leads ahead or to either side, so it has three successors.
    model = {"optimism": min(most_return, 1e9), "known_after": 10, "epsilon": 0.1, "successors": 3}
    learners = {
        "sweeping": SWEEPING.with_defaults(**model, backups=20, tolerance=TOLERANCE),
        "certainty-equivalent": CERTAINTY_EQUIVALENT.with_defaults(
            **model, sweeps=SWEEPS, tolerance=TOLERANCE
        ),
        "one-backup": ONE_BACKUP.with_defaults(**model),
        "q": Q.with_defaults(**RATE, temperature=0.1),
        "td": Recipe(TDSettings, partial(_td, policies)).with_defaults(**RATE),
    }
    discounted = {name: recipe.with_settings(Discounted) for name, recipe in learners.items()}
    return {**discounted, "random": RANDOM}
