"""The box-pusher's default learner, made to need few steps on the robot.

A value is a sum of one term for each sonar, one for each sonar with the last move, and one for BUMP
and STUCK.
"""

from functools import cache
from typing import Literal

import numpy as np
from pydantic import Field

from trundle.controllers.contract import Problem, Recipe
from trundle.controllers.learning.credit import PerBehaviour
from trundle.controllers.learning.q import QSettings
from trundle.controllers.learning.stores import Additive
from trundle.controllers.pusher.states import digits
from trundle.controllers.pusher.thrift import LAST_MOVES, ThriftSettings
from trundle.robot.arrays import Indices, constant


class AdditiveSettings(ThriftSettings, QSettings):
    alpha: float = Field(0.15, gt=0, le=1)
    rate: Literal["constant", "decaying"] = "decaying"
    k: float = Field(1000, ge=0.001)


def _build(problem: Problem, rng: np.random.Generator, settings: AdditiveSettings) -> PerBehaviour:
    features = _features()
    terms = int(features.max()) + 1
    table = settings.table(len(problem.behaviours) * terms, problem.actions)
    store = Additive(table, features, terms, np.zeros(problem.actions))
    return settings.controller(settings.learner(settings.pruned(store), rng), problem, rng)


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


ADDITIVE = Recipe(AdditiveSettings, _build)
