"""Q-learning, on any store of values."""

from typing import NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.contract import Problem, Recipe
from trundle.controllers.learning.credit import Monolithic, TaskState
from trundle.controllers.learning.exploration import Exploration, Strategy, exploration, greatest
from trundle.controllers.learning.learner import Step
from trundle.controllers.learning.stores.store import Store
from trundle.controllers.learning.stores.table import RateSettings
from trundle.robot.kernel import part
from trundle.robot.settings import Settings


@part
class QLearning(NamedTuple):
    """One-step Q-learning (Watkins, 1989)."""

    store: Store
    exploration: Exploration
    gamma: float

    def choose(self, state: int, explore: bool) -> int:
        return self.exploration.choose(self.store.values(state), explore)

    def update(self, step: Step) -> None:
        future = 0.0 if step.failed else greatest(self.store.values(step.next_state))
        self.store.move(step.state, step.action, step.reward + self.gamma * future)


class RuleSettings(Settings):
    """What Q-learning needs, whatever holds its values."""

    gamma: float = Field(0.9, ge=0, lt=1)
    """The discount: what a reward one step later is worth now."""
    exploration: Strategy = "epsilon-greedy"
    """How actions are chosen in training. A frozen policy is always greedy."""
    epsilon: float = Field(0.1, ge=0, le=1)
    """The share of random actions under epsilon-greedy exploration."""
    temperature: float = Field(1, ge=1e-6)
    """Boltzmann exploration takes each action in proportion to exp(value / temperature)."""

    def learner(self, store: Store, rng: np.random.Generator) -> QLearning:
        choice = exploration(self.exploration, self.epsilon, self.temperature, rng)
        return QLearning(store, choice, self.gamma)


class QSettings(RateSettings, RuleSettings):
    """Q-learning with values in the rows of a table."""


def plain_q(problem: Problem, rng: np.random.Generator, settings: QSettings) -> Monolithic:
    """Build a table over the task's own states, learned from the task's own reward."""
    learner = settings.learner(settings.table(problem.states, problem.actions), rng)
    return Monolithic(TaskState(problem.states), learner)


Q = Recipe(QSettings, plain_q)
