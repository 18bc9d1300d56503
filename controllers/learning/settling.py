"""Leaves well alone, on a task whose aim is not to fail."""

from typing import NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.contract import Problem, Recipe
from trundle.controllers.learning.credit import Monolithic
from trundle.controllers.learning.learner import Learner, Step
from trundle.robot.arrays import Ints, ScratchInts
from trundle.robot.kernel import part
from trundle.robot.settings import Settings


@part
class Settling(NamedTuple):
    """Freezes a learner that has gone long without failing, until it fails again.

    A learner that does not fail forgets what failure is like, and its policy drifts. It may also
    hold only by changing at every step. Frozen, a trial tests the very policy that would be saved.
    """

    learner: Learner
    steps_since_failure: Ints
    chosen: ScratchInts
    settle_steps: int

    def choose(self, state: int, explore: bool) -> int:
        self.chosen[0] = self.learner.choose(state, explore and not self.is_settled())
        return int(self.chosen[0])

    def update(self, step: Step) -> None:
        # In a log, it is another policy that holds. That says nothing for this one.
        held = step.action == self.chosen[0] and not step.failed
        if not (held and self.is_settled()):
            self.learner.update(step)
        self.steps_since_failure[0] = self.steps_since_failure[0] + 1 if held else 0

    def is_settled(self) -> bool:
        return bool(self.steps_since_failure[0] >= self.settle_steps)


class SettlingSettings(Settings):
    settle_steps: int = Field(1000, ge=1, le=10**15)
    """After this many steps without a failure, it stops learning and exploring until the next."""


def settling(recipe: Recipe) -> Recipe:
    """Return the recipe of a `Monolithic` controller, with its learner made to settle."""

    def build(problem: Problem, rng: np.random.Generator, settings: SettlingSettings) -> Monolithic:
        numbering, learner = recipe.build(problem, rng, settings)
        if problem.only_failure_counts:
            steps, chosen = np.zeros(1, np.int64), np.zeros(1, np.int64)
            learner = Settling(learner, steps, chosen, settings.settle_steps)
        return Monolithic(numbering, learner)

    return recipe._replace(build=build).with_settings(SettlingSettings)
