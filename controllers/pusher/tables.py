"""The box-pusher's classic learners, which hold a value for every state."""

import numpy as np
from pydantic import Field

from trundle.controllers.contract import Problem, Recipe
from trundle.controllers.learning.credit import Monolithic, PerBehaviour, TaskState
from trundle.controllers.learning.q import QLearning, QSettings
from trundle.controllers.learning.stores.spreading import Spreading
from trundle.controllers.learning.stores.store import Store
from trundle.controllers.learning.stores.table import Table
from trundle.controllers.pusher.states import check_states, hamming_neighbours


class HammingSettings(QSettings):
    alpha: float = Field(0.1, gt=0, le=1)  # Lower, since each value is updated far more often.


class MonolithicSettings(HammingSettings):
    hamming: bool = True
    """Spreads each update to the states within a weighted Hamming distance of 2."""


def _q(problem: Problem, rng: np.random.Generator, settings: QSettings) -> PerBehaviour:
    table = settings.table(len(problem.behaviours) * problem.states, problem.actions)
    return _each_alone(problem, settings.learner(table, rng))


def _hamming(problem: Problem, rng: np.random.Generator, settings: QSettings) -> PerBehaviour:
    table = settings.table(len(problem.behaviours) * problem.states, problem.actions)
    return _each_alone(problem, settings.learner(_spreading(table, problem), rng))


def _monolithic(
    problem: Problem, rng: np.random.Generator, settings: MonolithicSettings
) -> Monolithic:
    table = settings.table(problem.states, problem.actions)
    store: Store = _spreading(table, problem) if settings.hamming else table
    return Monolithic(TaskState(problem.states), settings.learner(store, rng))


def _each_alone(problem: Problem, learner: QLearning) -> PerBehaviour:
    behaviours = len(problem.behaviours)
    return PerBehaviour(
        TaskState(problem.states), learner, behaviours, shared=False, task_weight=0.0
    )


def _spreading(table: Table, problem: Problem) -> Spreading:
    check_states(problem)
    return Spreading(table, *hamming_neighbours())


Q = Recipe(QSettings, _q)
HAMMING = Recipe(HammingSettings, _hamming)
MONOLITHIC = Recipe(MonolithicSettings, _monolithic)
