"""Fits a linear model to its own trials, and solves for the regulator. It is told no physics."""

from contextlib import suppress
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.cartpole.dynamics import LinearModel, linear_model
from trundle.controllers.contract import Ending, Problem, Recipe, Transition
from trundle.controllers.learning.exploration import one_of
from trundle.controllers.learning.regulator import lqr_gains
from trundle.robot.arrays import Floats, Learned, constant
from trundle.robot.kernel import part
from trundle.robot.settings import Settings


@part
class Lqr(NamedTuple):
    """Pushes the way that the regulator would, and at random until it has a model.

    Its model holds the pushes in flight, so its gains predict across a delay by themselves.
    """

    model: LinearModel
    gains: Learned
    costs: Floats  # Of each part of the state, squared, against 1 for a push.
    rng: np.random.Generator

    def act(self, observation: Any, explore: bool) -> int:
        wanted = self.demand(observation)
        return int(wanted > 0) if wanted else one_of(2, self.rng)

    def demand(self, observation: Any) -> float:
        wanted = 0.0
        for i, value in enumerate(self.model.state.of(observation)):
            wanted -= self.gains[i] * value
        return wanted

    def appraise(self, observation: Any, explore: bool) -> tuple[tuple[float, float], str]:
        wanted = self.demand(observation)
        return (-wanted, wanted), "demand from the regulator"

    def learn(self, transition: Transition[Any, int]) -> None:
        self.model.add(transition)

    def end_trial(self, ending: Ending) -> None:
        pass

    def between_trials(self) -> None:
        # Too little data, or a model that nothing could hold up, leaves the gains as they were.
        with suppress(np.linalg.LinAlgError, ValueError):
            if fitted := self.model.refit(self.gains):
                self.gains[:] = lqr_gains(*fitted, self.costs, 1)[0]

    def adapt_policy(self, saved: dict[str, Any]) -> dict[str, Any]:
        return self.model.widened(saved, "gains", self.gains)


class LqrSettings(Settings):
    position_cost_per_m2: float = Field(1, gt=0, le=1e9)
    """The cost of the cart's squared distance from the middle, against 1 for a push."""
    angle_cost_per_rad2: float = Field(10, gt=0, le=1e9)
    """The cost of the pole's squared angle, against 1 for a push."""


def _build(problem: Problem, rng: np.random.Generator, settings: LqrSettings) -> Lqr:
    import_module("scipy.linalg")  # Slow, so now: not for every rig, and not between two trials.
    costs = [settings.position_cost_per_m2, 0, settings.angle_cost_per_rad2, 0]
    costs += [0] * problem.in_flight
    return Lqr(linear_model(problem.in_flight), np.zeros(len(costs)), constant(costs), rng)


LQR = Recipe(LqrSettings, _build, uses_states=False)
