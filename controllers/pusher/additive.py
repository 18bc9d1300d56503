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
from trundle.controllers.pusher.states import GATES, GATES_OF_SWEEPS, STATES, SWEEPS
from trundle.controllers.pusher.thrift import LAST_MOVES, ThriftSettings
from trundle.robot.kernel import part
from trundle.robot.pusher.reading import SONARS

# Where each group of a behaviour's rows begins. The sonars' own come first.
CONTACTS = SONARS * GATES
WITH_LAST_MOVE = CONTACTS + 4
ROWS = WITH_LAST_MOVE + SONARS * GATES * LAST_MOVES
TERMS = 2 * SONARS + 1


@part
class SonarTerms(NamedTuple):
    def find(self, state: int, rows: Rows) -> None:
        behaviour, within = divmod(state, LAST_MOVES * STATES)
        last_move, sensed = divmod(within, STATES)
        contact, sweep = divmod(sensed, SWEEPS)
        first = behaviour * ROWS
        rows[SONARS] = first + CONTACTS + contact
        for sonar in range(SONARS):
            seen = sonar * GATES + GATES_OF_SWEEPS[sweep, sonar]
            rows[sonar] = first + seen
            rows[SONARS + 1 + sonar] = first + WITH_LAST_MOVE + seen * LAST_MOVES + last_move


class AdditiveSettings(ThriftSettings, QSettings):
    alpha: float = Field(0.15, gt=0, le=1)
    rate: Literal["constant", "decaying"] = "decaying"
    k: float = Field(1000, ge=0.001)


def _build(problem: Problem, rng: np.random.Generator, settings: AdditiveSettings) -> PerBehaviour:
    table = settings.table(len(problem.behaviours) * ROWS, problem.actions)
    store = settings.pruned(additive(table, SonarTerms(), TERMS))
    return settings.controller(settings.learner(store, rng), problem, rng)


ADDITIVE = Recipe(AdditiveSettings, _build)
