"""The box-pusher's default learner, made to need few steps on the robot.

A value is a sum of one term per sonar, one for BUMP and STUCK, and one for the last move. Every
behaviour learns from every step, from its mirror image, and from replays of earlier steps.
"""

from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.contract import Problem, Recipe
from trundle.controllers.learning.credit import PerBehaviour, TaskState
from trundle.controllers.learning.learner import Learner
from trundle.controllers.learning.q import QSettings
from trundle.controllers.learning.reuse import Mirror, replay
from trundle.controllers.learning.stores import Additive
from trundle.controllers.pusher.states import STATES, check_states, digits, reflections
from trundle.controllers.pusher.task import Observation
from trundle.robot.arrays import Indices, constant
from trundle.robot.kernel import part
from trundle.robot.pusher.reading import NO_MOVE, TURNS_RAD

LAST_MOVES = len(TURNS_RAD) + 1  # A trial starts with none.
MIRRORED_MOVES = constant([TURNS_RAD.index(-turn) for turn in TURNS_RAD], np.int32)


class AdditiveSettings(QSettings):
    gamma: float = Field(0.7, ge=0, lt=1)
    alpha: float = Field(0.1, gt=0, le=1)
    rate: Literal["constant", "decaying"] = "decaying"
    k: float = Field(500, ge=0.001)
    epsilon: float = Field(0.3, ge=0, le=1)
    replays: int = Field(8, ge=0, le=1000)  # For each behaviour, after each step.
    memory: int = Field(10_000, ge=1, le=1_000_000)  # Steps kept for replay.
    mirror: bool = True  # Has no effect on a robot whose sonars are not symmetric.


@part
class WithLastMove(NamedTuple):
    task: TaskState
    states: int

    def number(self, observation: Observation) -> int:
        return self.task.number(observation) + STATES * (observation.reading.action - NO_MOVE)


def _build(problem: Problem, rng: np.random.Generator, settings: AdditiveSettings) -> PerBehaviour:
    check_states(problem)
    behaviours, features = len(problem.behaviours), _features()
    terms = int(features.max()) + 1
    table = settings.table(behaviours * terms, problem.actions)
    store = Additive(table, features, terms, np.zeros(problem.actions))
    learner: Learner = settings.learner(store, rng)
    if settings.mirror and problem.body.symmetric:
        learner = Mirror(learner, _reflections(behaviours), MIRRORED_MOVES)
    learner = replay(learner, settings.replays, behaviours * settings.memory, rng)
    return PerBehaviour(WithLastMove(TaskState(STATES), len(features)), learner, shared=True)


@cache
def _features() -> Indices:
    gates, contact = digits()
    sensed = np.tile(np.column_stack([gates, contact]), (LAST_MOVES, 1))
    values = np.column_stack([sensed, np.arange(LAST_MOVES).repeat(STATES)])
    sizes = values.max(axis=0) + 1
    return constant(values + sizes.cumsum() - sizes, np.int32)


@cache
def _reflections(behaviours: int) -> Indices:
    last_moves = np.array([NO_MOVE, *MIRRORED_MOVES]) - NO_MOVE
    copies = np.add.outer(LAST_MOVES * np.arange(behaviours), last_moves)
    return constant(np.add.outer(STATES * copies, reflections()).ravel(), np.int32)


ADDITIVE = Recipe(AdditiveSettings, _build)
