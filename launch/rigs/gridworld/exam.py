"""The largest error |U - U*| of a controller in a grid world."""

import math
from typing import NamedTuple

import numpy as np

from trundle.controllers.contract import Agent
from trundle.controllers.gridworld.task import GridTask
from trundle.controllers.insight import insight
from trundle.controllers.learning.exploration import greatest
from trundle.controllers.learning.planning.learners import ModelBased
from trundle.controllers.learning.planning.values import SOBER
from trundle.controllers.learning.q import QLearning
from trundle.controllers.learning.stores.table import Table
from trundle.controllers.learning.td import TemporalDifference
from trundle.controllers.random import Random
from trundle.robot.arrays import Floats, Ints, Scratch, constant
from trundle.robot.kernel import part
from trundle.sim.games.gridworld.model import Reading
from trundle.sim.games.gridworld.settings import GridSettings
from trundle.sim.games.gridworld.solution import solve


class Appraisals:
    """Stands in for the table of a controller that has to be asked. NaN if it gives no values."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent

    def __getitem__(self, cell: int) -> Floats:
        task, controller, problem = self._agent
        values = insight(controller, task.observe(Reading(cell)), problem, ()).values
        return np.array(values or [math.nan])


def estimates_of(agent: Agent) -> Floats | Appraisals:
    """Return a live view with a row for each cell. The greatest in a row is U."""
    by_cell = isinstance(agent.task, GridTask)
    match getattr(agent.controller, "learner", agent.controller):
        case TemporalDifference(utilities=table):
            return constant(table.q.view())
        case QLearning(store=Table() as table) if by_cell:
            return constant(table.q.view())
        case ModelBased(values=values) if by_cell:
            return constant(values.utilities[SOBER].reshape(-1, 1))
        case Random() if by_cell:  # It stands where every learner starts.
            return constant(np.zeros((agent.problem.states, 1)))
    return Appraisals(agent)


@part
class LargestError(NamedTuple):
    """A mark stands for as many steps as there are cells, so it costs a step next to nothing."""

    estimates: Floats | Appraisals
    exact: Floats
    cells: Ints  # Those that a trial can reach.
    standing_error: Floats
    due_at_step: Ints
    mark: Scratch

    def examine(self, steps: int) -> None:
        if steps >= self.due_at_step[0]:
            self.standing_error[0], self.due_at_step[0] = self.error(), steps + len(self.cells)
        self.mark[0] = self.standing_error[0]

    def error(self) -> float:
        largest = 0.0
        for cell in self.cells:
            error = abs(greatest(self.estimates[cell]) - self.exact[cell])
            if math.isnan(error):
                return math.nan
            largest = max(largest, error)
        return largest


def largest_error(world: GridSettings, agent: Agent, mark: Floats) -> LargestError:
    cells = constant(np.flatnonzero(world.cells().reached_from(world.starts())), np.int64)
    exact = solve(world).utilities
    return LargestError(estimates_of(agent), exact, cells, np.zeros(1), np.zeros(1, np.int64), mark)
