"""What states and actions are worth if a learned model is right."""

import math
from typing import NamedTuple

import numpy as np

from trundle.controllers.learning.exploration import greatest
from trundle.controllers.learning.planning.model import Model
from trundle.robot.arrays import Floats, Learned, Scratch
from trundle.robot.kernel import part

OUTLOOKS = 2
SOBER, HOPEFUL = range(OUTLOOKS)


@part
class Values(NamedTuple):
    """Two outlooks on one model, which differ in what they make of the unknown.

    The hopeful one, for exploring, expects `optimism` of each pair until it is known, and so plans
    its way to them (R-max: Brafman and Tennenholtz, 2002). The sober one, for the frozen policy,
    counts only on actions that have been tried.
    """

    model: Model
    utilities: Learned  # By outlook and state.
    action_values: Scratch
    gamma: float
    optimism: float
    known_after: int  # Tries.

    def q(self, outlook: int, state: int, action: int) -> float:
        """Return R(s, a) + gamma * the sum of T(s, a, s') U(s') over s'."""
        if outlook == HOPEFUL and self.model.visits[state, action] < self.known_after:
            return self.optimism
        if self.model.tries[state, action] == 0:
            return -math.inf
        future = self.model.expected(self.utilities[outlook], state, action)
        return float(self.model.mean_rewards[state, action] + self.gamma * future)

    def of_actions(self, outlook: int, state: int) -> Floats:
        """Return the value of each action. The result is good until the next call."""
        for action in range(len(self.action_values)):
            self.action_values[action] = self.q(outlook, state, action)
        return self.action_values

    def back_up(self, outlook: int, state: int) -> float:
        """Set U(s) to the greatest Q(s, a), and return how far it moved."""
        best = greatest(self.of_actions(outlook, state))
        if best == -math.inf:  # Nothing has been tried here.
            return 0.0
        change: float = abs(best - self.utilities[outlook, state])
        self.utilities[outlook, state] = best
        return change


def first_values(model: Model, gamma: float, optimism: float, known_after: int) -> Values:
    states, actions = model.tries.shape
    utilities = np.zeros((OUTLOOKS, states))
    utilities[HOPEFUL] = optimism
    return Values(model, utilities, np.zeros(actions), gamma, optimism, known_after)
