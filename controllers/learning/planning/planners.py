"""Which states to back up after a step. The model-based learners differ in nothing else."""

from typing import NamedTuple, Protocol

import numpy as np

from trundle.controllers.learning.planning.model import NONE
from trundle.controllers.learning.planning.values import OUTLOOKS, Values
from trundle.robot.arrays import Floats, Learned
from trundle.robot.kernel import kernel, part

ROOT = 1


class Planner(Protocol):
    def plan(self, values: Values, outlook: int, changed: int) -> None:
        """Bring an outlook nearer to the model, which has just changed at one state."""


@part
class OneBackup(NamedTuple):
    """Backs up only the state that was just left."""

    def plan(self, values: Values, outlook: int, changed: int) -> None:
        values.back_up(outlook, changed)


@part
class ValueIteration(NamedTuple):
    """Solves the whole model after every step: certainty equivalence.

    It starts from the last solution, so what `sweeps` leaves undone is done in later steps.
    """

    sweeps: int
    tolerance: float

    def plan(self, values: Values, outlook: int, changed: int) -> None:
        for _ in range(self.sweeps):
            largest = 0.0
            for state in range(len(values.model.tries)):
                largest = max(largest, values.back_up(outlook, state))
            if largest <= self.tolerance:
                break


@part
class PrioritizedSweeping(NamedTuple):
    """Backs up the states whose successors have moved most (Moore and Atkeson, 1993).

    A priority is the sum of those moves, where the paper takes the largest. It then bounds the
    state's Bellman error, and many small changes cannot slip under the tolerance.
    """

    priorities: Learned  # A queue for each outlook.
    backups: int
    tolerance: float

    def plan(self, values: Values, outlook: int, changed: int) -> None:
        model, queue, state = values.model, self.priorities[outlook], changed
        for _ in range(self.backups):
            _set_priority(queue, state, 0.0)
            change = values.back_up(outlook, state)
            edge = model.first_inbound[state]
            while edge != NONE:
                predecessor, probability = model.origin(edge)
                priority = _priority(queue, predecessor) + probability * change
                _set_priority(queue, predecessor, priority)
                edge = model.next_inbound[edge]
            if queue[ROOT] <= self.tolerance:
                break
            state = _most_urgent(queue)


def empty_queues(states: int) -> Floats:
    """Return tournament trees: node n holds the greater of 2n and 2n + 1, and states are leaves."""
    return np.zeros((OUTLOOKS, 2 * states))


@kernel
def _priority(queue: Floats, state: int) -> float:
    return float(queue[len(queue) // 2 + state])


@kernel
def _set_priority(queue: Floats, state: int, priority: float) -> None:
    node = len(queue) // 2 + state
    while node >= ROOT and queue[node] != priority:
        queue[node] = priority
        priority = max(priority, queue[node ^ 1])
        node //= 2


@kernel
def _most_urgent(queue: Floats) -> int:
    states, node = len(queue) // 2, ROOT
    while node < states:
        node = 2 * node if queue[2 * node] == queue[node] else 2 * node + 1
    return node - states
