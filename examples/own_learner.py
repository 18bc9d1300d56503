"""A learner of your own that compiles into the loop, on any rig whose states are numbered.

From this folder:

    trundle train own_rig.toml --controller own_learner:DOUBLE_Q
    trundle train stumpy --controller own_learner:DOUBLE_Q --steps 1000000
"""

from typing import NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.contract import Problem, Recipe
from trundle.controllers.learning.credit import Monolithic, TaskState
from trundle.controllers.learning.exploration import greedy, one_of
from trundle.controllers.learning.learner import Step
from trundle.robot.arrays import Learned, Scratch
from trundle.robot.kernel import part
from trundle.robot.settings import Settings


class DoubleQSettings(Settings):
    alpha: float = Field(0.1, gt=0, le=1)
    """The learning rate."""
    gamma: float = Field(0.95, ge=0, lt=1)
    """The discount."""
    epsilon: float = Field(0.2, ge=0, le=1)
    """The share of random actions in training."""


@part
class DoubleQ(NamedTuple):
    """Double Q-learning (van Hasselt, 2010): one table picks an action, the other values it."""

    tables: Learned  # Two, by state and action. The annotation puts them in the policy.
    summed: Scratch  # Compiled code is quickest if it makes no arrays.
    alpha: float
    gamma: float
    epsilon: float
    rng: np.random.Generator

    def choose(self, state: int, explore: bool) -> int:
        if explore and self.rng.random() < self.epsilon:
            return one_of(len(self.summed), self.rng)
        for action in range(len(self.summed)):
            self.summed[action] = self.tables[0, state, action] + self.tables[1, state, action]
        return greedy(self.summed, self.rng)

    def update(self, step: Step) -> None:
        state, action, reward, next_state, failed = step
        side = one_of(2, self.rng)
        q, other = self.tables[side], self.tables[1 - side]
        future = 0.0 if failed else other[next_state, greedy(q[next_state], self.rng)]
        q[state, action] += self.alpha * (reward + self.gamma * future - q[state, action])


def double_q(problem: Problem, rng: np.random.Generator, settings: DoubleQSettings) -> Monolithic:
    tables, summed = np.zeros((2, problem.states, problem.actions)), np.zeros(problem.actions)
    learner = DoubleQ(tables, summed, settings.alpha, settings.gamma, settings.epsilon, rng)
    return Monolithic(TaskState(problem.states), learner)


DOUBLE_Q = Recipe(DoubleQSettings, double_q)
