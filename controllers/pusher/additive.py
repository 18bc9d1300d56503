"""The box-pusher's default learner, made to need few steps on the robot.

A value is a sum of one term for each sonar, one for each sonar with the last move, and one for BUMP
and STUCK.
"""

from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.contract import Problem, Recipe
from trundle.controllers.learning.credit import PerBehaviour
from trundle.controllers.learning.q import QSettings
from trundle.controllers.learning.stores.additive import Rows, additive
from trundle.controllers.pusher.states import CONTACTS, GATES, GATES_OF_SWEEPS
from trundle.controllers.pusher.thrift import LAST_MOVES, ThriftSettings, unpacked
from trundle.robot.kernel import part
from trundle.robot.pusher.reading import FORWARD, SONARS

# Where each group of a behaviour's rows begins. The sonars' own come first.
OF_CONTACT = SONARS * GATES
WITH_LAST_MOVE = OF_CONTACT + CONTACTS
ROWS = WITH_LAST_MOVE + SONARS * GATES * LAST_MOVES
TERMS = 2 * SONARS + 1


@part
class SonarTerms(NamedTuple):
    def find(self, state: int, rows: Rows) -> None:
        behaviour, last_move, contact, sweep = unpacked(state)
        first = behaviour * ROWS
        rows[SONARS] = first + OF_CONTACT + contact
        for sonar in range(SONARS):
            seen = sonar * GATES + int(GATES_OF_SWEEPS[sweep, sonar])
            rows[sonar] = first + seen
            rows[SONARS + 1 + sonar] = first + WITH_LAST_MOVE + seen * LAST_MOVES + last_move


class AdditiveSettings(ThriftSettings, QSettings):
    gamma: float = Field(0.75, ge=0, lt=1)
    alpha: float = Field(0.17, gt=0, le=1)
    rate: Literal["constant", "decaying"] = "decaying"
    k: float = Field(500, ge=0.001)
    forward_value: float = Field(4, ge=-1e9, le=1e9)
    """What going forward is worth at first, against 0 for a turn. Only driving finds a box."""


def _build(problem: Problem, rng: np.random.Generator, settings: AdditiveSettings) -> PerBehaviour:
    table = settings.table(len(problem.behaviours) * ROWS, problem.actions)
    table.q[:, FORWARD] = settings.forward_value / TERMS
    store = settings.pruned(additive(table, SonarTerms(), TERMS))
    return settings.controller(settings.learner(store, rng), problem, rng)


ADDITIVE = Recipe(AdditiveSettings, _build)
