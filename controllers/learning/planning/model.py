"""A model of the world, learned by counting what followed each state and action."""

from typing import NamedTuple

import numpy as np

from trundle.controllers.learning.learner import Step
from trundle.robot.arrays import Floats, Learned, LearnedInts
from trundle.robot.kernel import part

NONE = -1


@part
class Model(NamedTuple):
    """Maximum-likelihood rewards and transitions. A failure is a try that leads to no state.

    Each pair of a state and an action owns `width` edges, filled in order, so memory grows with the
    states and not with their square. A pair that needs more gives its rarest edge, count and all,
    to the newcomer. No probability is then off by more than 1 / width (Metwally et al., 2005).
    """

    tries: Learned  # By state and action.
    mean_rewards: Learned
    successors: LearnedInts  # By edge: the state that it leads to.
    arrivals: Learned  # By edge: how often it was taken.
    first_inbound: LearnedInts  # By state: the head of a linked list of the edges that lead to it.
    next_inbound: LearnedInts  # By edge: the rest of that list.
    visits: Floats  # Like `tries`, but never forgotten, and left out of a policy.
    width: int
    memory: float  # Tries. Older ones fade.

    def record(self, step: Step) -> None:
        pair = step.state, step.action
        # What a policy brought from another world never outweighs what is seen in this one.
        self.forget(step.state, step.action, min(self.visits[pair], self.memory - 1))
        self.visits[pair] += 1
        self.tries[pair] += 1
        self.mean_rewards[pair] += (step.reward - self.mean_rewards[pair]) / self.tries[pair]
        if not step.failed:
            self.arrivals[self.edge_to(step.next_state, step.state, step.action)] += 1

    def forget(self, state: int, action: int, tries_kept: float) -> None:
        if self.tries[state, action] > tries_kept:
            for edge in self.edges(state, action):
                self.arrivals[edge] *= tries_kept / self.tries[state, action]
            self.tries[state, action] = tries_kept

    def expected(self, values: Floats, state: int, action: int) -> float:
        """Return the sum of T(s, a, s') values[s'] over s', for a pair that has been tried."""
        total = 0.0
        for edge in self.edges(state, action):
            if self.successors[edge] == NONE:
                break
            total += self.arrivals[edge] * values[self.successors[edge]]
        return float(total / self.tries[state, action])

    def origin(self, edge: int) -> tuple[int, float]:
        """Return the state that an edge leaves, and the edge's probability."""
        state, action = divmod(edge // self.width, self.tries.shape[1])
        return state, self.arrivals[edge] / self.tries[state, action]

    def edges(self, state: int, action: int) -> range:
        first = (state * self.tries.shape[1] + action) * self.width
        return range(first, first + self.width)

    def edge_to(self, successor: int, state: int, action: int) -> int:
        rarest = NONE
        for edge in self.edges(state, action):
            if self.successors[edge] == successor:
                return edge
            if rarest == NONE or self.arrivals[edge] < self.arrivals[rarest]:
                rarest = edge
        if self.successors[rarest] != NONE:
            self.unlink(rarest)
        self.successors[rarest] = successor
        self.next_inbound[rarest] = self.first_inbound[successor]
        self.first_inbound[successor] = rarest
        return rarest

    def unlink(self, edge: int) -> None:
        links, place = self.first_inbound, self.successors[edge]
        while links[place] != edge:
            links, place = self.next_inbound, links[place]
        links[place] = self.next_inbound[edge]


def empty_model(states: int, actions: int, width: int, memory: float) -> Model:
    edges = states * actions * width
    return Model(
        tries=np.zeros((states, actions)),
        mean_rewards=np.zeros((states, actions)),
        successors=np.full(edges, NONE, np.int64),
        arrivals=np.zeros(edges),
        first_inbound=np.full(states, NONE, np.int64),
        next_inbound=np.full(edges, NONE, np.int64),
        visits=np.zeros((states, actions)),
        width=width,
        memory=memory,
    )
