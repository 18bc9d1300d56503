"""Learners that build a model of the world and plan in it, for any task with few states."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.contract import Problem, Recipe
from trundle.controllers.learning.credit import Monolithic, TaskState
from trundle.controllers.learning.exploration import Exploration, exploration
from trundle.controllers.learning.learner import Step
from trundle.controllers.learning.planning.model import empty_model
from trundle.controllers.learning.planning.planners import (
    OneBackup,
    Planner,
    PrioritizedSweeping,
    ValueIteration,
    empty_queues,
)
from trundle.controllers.learning.planning.values import (
    HOPEFUL,
    OUTLOOKS,
    SOBER,
    Values,
    first_values,
)
from trundle.robot.errors import InputError
from trundle.robot.kernel import part
from trundle.robot.settings import Settings

MOST_EDGES = 1_000_000  # 24 MB, in the policy and in every checkpoint.


@part
class ModelBased(NamedTuple):
    values: Values
    planner: Planner
    exploration: Exploration

    def choose(self, state: int, explore: bool) -> int:
        outlook = HOPEFUL if explore else SOBER
        return self.exploration.choose(self.values.of_actions(outlook, state), explore)

    def update(self, step: Step) -> None:
        self.values.model.record(step)
        for outlook in range(OUTLOOKS):
            self.planner.plan(self.values, outlook, step.state)


class ModelSettings(Settings):
    """What the three learners share."""

    gamma: float = Field(0.95, ge=0, lt=1)
    """The discount on each later step's reward."""
    optimism: float = Field(1, ge=-1e9, le=1e9)
    """What it expects of an action that it does not know yet: at least the best return."""
    known_after: int = Field(1, ge=1, le=10**9)
    """The tries of an action in a state after which it is known. A noisy world needs more."""
    epsilon: float = Field(0, ge=0, le=1)
    """The share of random actions in training, which go on after all is known."""
    memory: float = Field(1e9, ge=1)
    """The tries of an action in a state beyond which older ones fade."""
    successors: int = Field(16, ge=1)
    """The most next states that are remembered for an action in a state."""

    @abstractmethod
    def planner(self, states: int) -> Planner: ...


class OneBackupSettings(ModelSettings):
    def planner(self, states: int) -> Planner:
        return OneBackup()


class CertaintyEquivalentSettings(ModelSettings):
    sweeps: int = Field(100, ge=1, le=10_000)
    """The most sweeps of value iteration in one step."""
    tolerance: float = Field(1e-5, ge=0)
    """It stops sweeping once no value moves by more than this."""

    def planner(self, states: int) -> Planner:
        return ValueIteration(self.sweeps, self.tolerance)


class SweepingSettings(ModelSettings):
    backups: int = Field(100, ge=1, le=1_000_000)
    """The most states that are backed up in one step."""
    tolerance: float = Field(1e-5, ge=0)
    """It stops backing up once no state's priority is above this."""

    def planner(self, states: int) -> Planner:
        return PrioritizedSweeping(empty_queues(states), self.backups, self.tolerance)


def model_based(problem: Problem, rng: np.random.Generator, settings: ModelSettings) -> Monolithic:
    """Build a learner over the task's own states, with the planner that the settings are for."""
    states, actions = problem.states, problem.actions
    width = min(settings.successors, states)
    if states * actions * width > MOST_EDGES:
        raise InputError(
            f"{states:,} states are too many for {', '.join(MODEL_BASED)}: with {actions} actions "
            f"and controller.successors = {width}, their model holds "
            f"{MOST_EDGES // (actions * width):,}. Use fewer states or successors, or choose q."
        )
    model = empty_model(states, actions, width, settings.memory)
    values = first_values(model, settings.gamma, settings.optimism, settings.known_after)
    choice = exploration("epsilon-greedy", settings.epsilon, 0.0, rng)
    return Monolithic(TaskState(states), ModelBased(values, settings.planner(states), choice))


CERTAINTY_EQUIVALENT = Recipe(CertaintyEquivalentSettings, model_based)
ONE_BACKUP = Recipe(OneBackupSettings, model_based)
SWEEPING = Recipe(SweepingSettings, model_based)
MODEL_BASED = {
    "certainty-equivalent": CERTAINTY_EQUIVALENT,
    "one-backup": ONE_BACKUP,
    "sweeping": SWEEPING,
}
