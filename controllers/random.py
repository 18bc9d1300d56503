"""The baseline that every learner has to beat."""

from typing import Any, NamedTuple

import numpy as np

from trundle.controllers.contract import Ending, Problem, Recipe, Transition
from trundle.controllers.learning.exploration import one_of
from trundle.robot.kernel import part
from trundle.robot.settings import Settings


@part
class Random(NamedTuple):
    actions: int
    rng: np.random.Generator

    def act(self, observation: Any, explore: bool) -> int:
        return one_of(self.actions, self.rng)

    def learn(self, transition: Transition[Any, int]) -> None:
        pass

    def end_trial(self, ending: Ending) -> None:
        pass


def _build(problem: Problem, rng: np.random.Generator, settings: Settings) -> Random:
    return Random(problem.actions, rng)


RANDOM = Recipe(Settings, _build)
