"""The box-pusher's default learner, made to need few steps on the robot.

A value is a sum of one term for each sonar, one for each sonar with the last move, and one for BUMP
and STUCK. Every behaviour learns from every step, from its mirror image, and from replays.
"""

from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.contract import Problem, Recipe, Symmetry
from trundle.controllers.learning.credit import PerBehaviour, TaskState
from trundle.controllers.learning.exploration import Strategy
from trundle.controllers.learning.learner import Learner
from trundle.controllers.learning.q import QSettings
from trundle.controllers.learning.reuse import Mirror, replay
from trundle.controllers.learning.stores import Additive, Pruned
from trundle.controllers.pusher.states import (
    MIRRORED_MOVES,
    STATES,
    check_states,
    digits,
    reflections,
)
from trundle.controllers.pusher.task import Observation
from trundle.robot.arrays import Indices, Ints, constant
from trundle.robot.kernel import part
from trundle.robot.pusher.reading import FORWARD, NO_MOVE, TURNS_RAD

LAST_MOVES = len(TURNS_RAD) + 1  # A trial starts with none.


class AdditiveSettings(QSettings):
    gamma: float = Field(0.7, ge=0, lt=1)
    alpha: float = Field(0.15, gt=0, le=1)
    rate: Literal["constant", "decaying"] = "decaying"
    k: float = Field(1000, ge=0.001)
    exploration: Strategy = "boltzmann"
    temperature: float = Field(0.5, ge=1e-6)
    task_weight: float = Field(1, ge=0, le=1000)
    """Paid to every behaviour for a push, on top of its own reward."""
    prune: bool = True
    """Rules out undoing the last turn, and going forward while STUCK."""
    replays: int = Field(16, ge=0, le=1000)
    """Remembered steps that each behaviour learns from again, after each step."""
    memory: int = Field(10_000, ge=1, le=1_000_000)
    """Steps kept for replay."""
    mirror: bool = True
    """Also learns from each step's mirror image, if the sonars are symmetric."""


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
    learner: Learner = settings.learner(
        Pruned(store, _pointless()) if settings.prune else store, rng
    )
    if settings.mirror and problem.body.symmetric:
        learner = Mirror(learner, Symmetry(_reflections(behaviours), MIRRORED_MOVES))
    learner = replay(learner, settings.replays, behaviours * settings.memory, rng)
    numbering = WithLastMove(TaskState(STATES), len(features))
    return PerBehaviour(
        numbering, learner, behaviours, shared=True, task_weight=settings.task_weight
    )


@cache
def _features() -> Indices:
    gates, contact = digits()
    columns = [
        np.column_stack([gates, contact, gates * LAST_MOVES + last]) for last in range(LAST_MOVES)
    ]
    values = np.concatenate(columns, dtype=np.int32)
    sizes = values.max(axis=0) + 1
    values += sizes.cumsum() - sizes
    return constant(values, np.int32)


def _pointless() -> Indices:
    """In a room that stands still, these moves only lead back to where the robot has just been."""
    undoing = [0, *(0 if move == FORWARD else 1 << move for move in MIRRORED_MOVES)]
    _, contact = digits()
    ramming = (contact >= 2) * (1 << FORWARD)
    return constant(np.add.outer(undoing, ramming).ravel(), np.int32)


@cache
def _reflections(behaviours: int) -> Ints:
    last_moves = np.array([NO_MOVE, *MIRRORED_MOVES]) - NO_MOVE
    copies = np.add.outer(LAST_MOVES * np.arange(behaviours), last_moves)
    return constant(np.add.outer(STATES * copies, reflections()).ravel(), np.int64)


ADDITIVE = Recipe(AdditiveSettings, _build)
