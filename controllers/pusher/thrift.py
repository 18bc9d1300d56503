"""Makes the most of each of the box-pusher's steps, whatever holds the values.

Every behaviour learns from every step, from its mirror image, and from replays. A state includes
the last move, so that a move that would only undo it can be ruled out.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.contract import Problem
from trundle.controllers.learning.credit import PerBehaviour, TaskState
from trundle.controllers.learning.exploration import Strategy
from trundle.controllers.learning.learner import Learner
from trundle.controllers.learning.q import RuleSettings
from trundle.controllers.learning.reuse import Images, Mirror, replay
from trundle.controllers.learning.stores.pruned import Pruned
from trundle.controllers.learning.stores.store import Store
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


class ThriftSettings(RuleSettings):
    gamma: float = Field(0.7, ge=0, lt=1)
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

    def pruned(self, store: Store) -> Store:
        return Pruned(store, _pointless()) if self.prune else store

    def controller(
        self, learner: Learner, problem: Problem, rng: np.random.Generator
    ) -> PerBehaviour:
        check_states(problem)
        behaviours = len(problem.behaviours)
        if self.mirror and problem.body.symmetric:
            learner = Mirror(learner, Images(_reflections(behaviours), MIRRORED_MOVES))
        learner = replay(learner, self.replays, behaviours * self.memory, rng)
        numbering = WithLastMove(TaskState(STATES), LAST_MOVES * STATES)
        return PerBehaviour(
            numbering, learner, behaviours, shared=True, task_weight=self.task_weight
        )


@part
class WithLastMove(NamedTuple):
    task: TaskState
    states: int

    def number(self, observation: Observation) -> int:
        return self.task.number(observation) + STATES * (observation.reading.action - NO_MOVE)


def _pointless() -> Indices:
    """In a room that stands still, these moves only lead back to where the robot has just been."""
    undoing = [0, *(0 if move == FORWARD else 1 << move for move in MIRRORED_MOVES)]
    _, contact = digits()
    ramming = np.where(contact >= 2, 1 << FORWARD, 0)  # While STUCK.
    return constant(np.add.outer(undoing, ramming).ravel(), np.int32)


@cache
def _reflections(behaviours: int) -> Ints:
    last_moves = np.array([NO_MOVE, *MIRRORED_MOVES]) - NO_MOVE
    copies = np.add.outer(LAST_MOVES * np.arange(behaviours), last_moves)
    return constant(np.add.outer(STATES * copies, reflections()).ravel(), np.int64)
