"""Makes the most of each of the box-pusher's steps, whatever holds the values.

Every behaviour learns from every step, from its mirror image, and from replays. A state includes
the last move, so that a move that would only undo it can be ruled out.
"""

from typing import NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.contract import Problem
from trundle.controllers.learning.credit import PerBehaviour, TaskState
from trundle.controllers.learning.exploration import Strategy
from trundle.controllers.learning.learner import Learner, Step
from trundle.controllers.learning.q import RuleSettings
from trundle.controllers.learning.reuse import Mirror, replay
from trundle.controllers.learning.stores.pruned import Pruned
from trundle.controllers.learning.stores.store import Store
from trundle.controllers.pusher.states import (
    CONTACTS,
    MIRRORED_MOVES,
    MIRRORED_SWEEPS,
    STATES,
    STUCK,
    SWEEPS,
    check_states,
)
from trundle.controllers.pusher.task import Observation
from trundle.robot.arrays import constant
from trundle.robot.kernel import kernel, part
from trundle.robot.pusher.reading import FORWARD, NO_MOVE, TURNS_RAD

LAST_MOVES = len(TURNS_RAD) + 1  # A trial starts with none.
MIRRORED_LAST_MOVES = constant([0, *(MIRRORED_MOVES - NO_MOVE)], np.int64)
# By last move: the move that would undo it, as a bit.
UNDOING = constant([0, *(0 if move == FORWARD else 1 << move for move in MIRRORED_MOVES)], np.int64)


class ThriftSettings(RuleSettings):
    gamma: float = Field(0.7, ge=0, lt=1)
    exploration: Strategy = "boltzmann"
    temperature: float = Field(0.5, ge=1e-6)
    task_weight: float = Field(1, ge=0, le=1000)
    """Paid to every behaviour for a push, on top of its own reward."""
    prune: bool = True
    """Rules out undoing the last turn, and going forward while STUCK."""
    replays: int = Field(4, ge=0, le=1000)
    """Remembered steps that each behaviour learns from again, after each step."""
    memory: int = Field(10_000, ge=1, le=1_000_000)
    """Steps kept for replay."""
    mirror: bool = True
    """Also learns from each step's mirror image, if the sonars are symmetric."""

    def pruned(self, store: Store) -> Store:
        return Pruned(store, Backtracking()) if self.prune else store

    def controller(
        self, learner: Learner, problem: Problem, rng: np.random.Generator
    ) -> PerBehaviour:
        check_states(problem)
        behaviours = len(problem.behaviours)
        if self.mirror and problem.body.symmetric:
            learner = Mirror(learner, LeftForRight())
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


@kernel
def unpacked(state: int) -> tuple[int, int, int, int]:
    """Return a learner's state as its behaviour, last move, contact and sweep."""
    return (
        state // (LAST_MOVES * STATES),
        state // STATES % LAST_MOVES,
        state // SWEEPS % CONTACTS,
        state % SWEEPS,
    )


@part
class Backtracking(NamedTuple):
    """In a room that stands still, these moves only lead back to where the robot has just been."""

    def pointless(self, state: int) -> int:
        _, last_move, contact, _ = unpacked(state)
        ramming = 1 << FORWARD if contact & STUCK else 0
        return int(UNDOING[last_move]) | ramming


@part
class LeftForRight(NamedTuple):
    """The mirror image of a step."""

    def of(self, step: Step) -> Step:
        state, action, reward, next_state, failed = step
        return Step(
            self.image(state), MIRRORED_MOVES[action], reward, self.image(next_state), failed
        )

    def image(self, state: int) -> int:
        _, last_move, _, sweep = unpacked(state)
        swapped = (
            STATES * (MIRRORED_LAST_MOVES[last_move] - last_move) + MIRRORED_SWEEPS[sweep] - sweep
        )
        return state + int(swapped)
