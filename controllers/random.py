"""The baselines that every learner has to beat, for numbered actions and for continuous ones."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from trundle.controllers.contract import Ending, Recipe, Transition
from trundle.controllers.learning.exploration import one_of
from trundle.robot.arrays import Floats, Scratch, constant
from trundle.robot.kernel import part
from trundle.robot.settings import Settings


@part
class Random(NamedTuple):
    actions: int
    rng: np.random.Generator

    def act(self, observation: object, explore: bool) -> int:
        return one_of(self.actions, self.rng)

    def appraise(self, observation: object, explore: bool) -> tuple[None, str]:
        return None, "it chooses at random"

    def learn(self, transition: Transition[Any, int]) -> None:
        pass

    def end_trial(self, ending: Ending) -> None:
        pass


@part
class RandomControls(NamedTuple):
    """Draws each control evenly from its range."""

    ranges: Floats  # The least and the most of each.
    drawn: Scratch
    rng: np.random.Generator

    def act(self, observation: object, explore: bool) -> Floats:
        for control in range(len(self.drawn)):
            self.drawn[control] = self.rng.uniform(self.ranges[control, 0], self.ranges[control, 1])
        return self.drawn

    def appraise(self, observation: object, explore: bool) -> tuple[None, str]:
        return None, "it chooses at random"

    def learn(self, transition: Transition[Any, Any]) -> None:
        pass

    def end_trial(self, ending: Ending) -> None:
        pass


def random_controls(
    ranges: Sequence[tuple[float, float]], rng: np.random.Generator
) -> RandomControls:
    return RandomControls(constant(ranges), np.zeros(len(ranges)), rng)


RANDOM = Recipe(Settings, lambda problem, rng, settings: Random(problem.actions, rng))
