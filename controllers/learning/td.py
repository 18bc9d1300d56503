"""Temporal differencing: what each state is worth under a fixed policy."""

from typing import NamedTuple

from trundle.controllers.learning.fixed import FixedPolicy
from trundle.controllers.learning.learner import Step
from trundle.controllers.learning.stores.table import Table
from trundle.robot.kernel import part


@part
class TemporalDifference(NamedTuple):
    """TD(0) (Sutton, 1988): U(s) moves towards R(s) + gamma U(s')."""

    utilities: Table  # With one column.
    policy: FixedPolicy
    gamma: float

    def choose(self, state: int, explore: bool) -> int:
        return self.policy.choose(state, explore)

    def update(self, step: Step) -> None:
        future = 0.0 if step.failed else self.utilities.values(step.next_state)[0]
        self.utilities.move(step.state, 0, step.reward + self.gamma * future)
