"""A policy that is given, and not learned."""

from typing import NamedTuple

import numpy as np

from trundle.controllers.learning.exploration import greedy
from trundle.controllers.learning.learner import Step
from trundle.robot.arrays import Floats
from trundle.robot.kernel import part


@part
class FixedPolicy(NamedTuple):
    """Draws evenly among the actions that it likes best."""

    preferences: Floats  # By state and action. Read-only.
    rng: np.random.Generator

    def choose(self, state: int, explore: bool) -> int:
        return greedy(self.preferences[state], self.rng)

    def update(self, step: Step) -> None:
        pass

    def appraise(self, state: int, explore: bool) -> tuple[None, str]:
        return None, "its fixed policy chose it"
