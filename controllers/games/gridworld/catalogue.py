"""The grid world's controllers by name. They take their discount from the world."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field, model_validator

from trundle.controllers.contract import Problem, Recipe
from trundle.controllers.learning.credit import Monolithic, TaskState
from trundle.controllers.learning.fixed import FixedPolicy
from trundle.controllers.learning.model_based import (
    CertaintyEquivalentSettings,
    ModelSettings,
    OneBackupSettings,
    SweepingSettings,
    model_based,
)
from trundle.controllers.learning.q import QSettings, plain_q
from trundle.controllers.learning.stores import table
from trundle.controllers.learning.td import TemporalDifference
from trundle.controllers.random import RANDOM
from trundle.robot.arrays import Floats
from trundle.robot.errors import InputError
from trundle.robot.settings import Settings

Policies = Callable[[str], Floats]  # Gives preferences by cell and move, for `controller.policy`.


class WorldsDiscount(Settings):
    @model_validator(mode="before")
    @classmethod
    def _refuse_gamma(cls, table: Any) -> Any:
        if "gamma" in table:
            raise ValueError("here gamma belongs to the world, as U* does. Set world.gamma.")
        return table


class TDSettings(WorldsDiscount):
    policy: str = "optimal"
    """What it follows: "optimal", "random", or the grid with ^, >, v or < in each floor cell."""
    alpha: float = Field(1, gt=0, le=1)
    """The learning rate, or where a decaying one begins."""
    rate: Literal["constant", "decaying"] = "decaying"
    """A decaying rate is alpha * k / (k + t), after t updates of a cell."""
    k: float = Field(5, ge=0.001)
    """The updates after which a decaying rate has halved."""


def _td(
    policies: Policies,
    gamma: float,
    problem: Problem,
    rng: np.random.Generator,
    settings: TDSettings,
) -> Monolithic:
    policy = FixedPolicy(policies(settings.policy), rng)
    if len(policy.preferences) != problem.states:
        raise InputError("td needs a task with one state for each cell. Use gridworld's, or q.")
    k = settings.k if settings.rate == "decaying" else None
    utilities = table(problem.states, 1, settings.alpha, k)
    return Monolithic(TaskState(problem.states), TemporalDifference(utilities, policy, gamma))


def controllers_for(discount: float, most_return: float, policies: Policies) -> dict[str, Recipe]:
    """Return the controllers for one world, the default first."""

    class GridQSettings(WorldsDiscount, QSettings):
        gamma: ClassVar[float] = discount  # type: ignore[misc]
        alpha: float = Field(1, gt=0, le=1)
        rate: Literal["constant", "decaying"] = "decaying"
        k: float = Field(5, ge=0.001)
        temperature: float = Field(0.1, ge=1e-6)

    class GridModelSettings(WorldsDiscount, ModelSettings):
        gamma: ClassVar[float] = discount  # type: ignore[misc]
        optimism: float = Field(min(most_return, 1e9), ge=-1e9, le=1e9)
        known_after: int = Field(10, ge=1, le=10**9)
        epsilon: float = Field(0.1, ge=0, le=1)
        successors: int = Field(3, ge=1)  # Ahead, and to either side.

    # Chance moves the model a little at every step. Chasing that to the last digit only costs time.
    class GridSweepingSettings(GridModelSettings, SweepingSettings):
        backups: int = Field(20, ge=1, le=1_000_000)
        tolerance: float = Field(1e-4, ge=0)

    class GridCertaintyEquivalentSettings(GridModelSettings, CertaintyEquivalentSettings):
        tolerance: float = Field(1e-4, ge=0)

    class GridOneBackupSettings(GridModelSettings, OneBackupSettings):
        pass

    return {
        "sweeping": Recipe(GridSweepingSettings, model_based),
        "certainty-equivalent": Recipe(GridCertaintyEquivalentSettings, model_based),
        "one-backup": Recipe(GridOneBackupSettings, model_based),
        "q": Recipe(GridQSettings, plain_q),
        "td": Recipe(TDSettings, partial(_td, policies, discount)),
        "random": RANDOM,
    }
