"""Fits a linear model to its own trials, and solves for the regulator. It is told no physics."""

from contextlib import suppress
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.cartpole.task import Delayed
from trundle.controllers.contract import Ending, Numbered, Problem, Recipe, Transition
from trundle.controllers.learning.exploration import one_of
from trundle.robot.arrays import Floats, Learned, constant
from trundle.robot.cartpole import Reading
from trundle.robot.cartpole.reading import force_of
from trundle.robot.kernel import kernel, part
from trundle.robot.settings import Settings

SENSED = 4
TRIALS_REMEMBERED = 5


@part
class Sensed(NamedTuple):
    """The state is the reading's four numbers."""

    def of(self, observation: Numbered[Reading]) -> tuple[float, ...]:
        return _sensed(observation.reading)


@part
class SensedAndInFlight(NamedTuple):
    """With the pushes in flight as part of its state, a delayed system is again a linear one."""

    def of(self, observation: Delayed) -> tuple[float, ...]:
        return _sensed(observation.reading) + observation.pushes


@part
class Lqr(NamedTuple):
    """Pushes the way that the regulator would, and at random until it has a model."""

    state: Sensed | SensedAndInFlight
    in_flight: int
    moments: Learned  # Sums of inputs times (inputs, next state): least squares needs no more.
    gains: Learned
    trial: Floats  # Its steps, and whether it failed.
    costs: Floats  # Of each part of the state, squared, against 1 for a push.
    rng: np.random.Generator

    def act(self, observation: Any, explore: bool) -> int:
        wanted = 0.0
        for i, value in enumerate(self.state.of(observation)):
            wanted -= self.gains[i] * value
        return int(wanted > 0) if wanted else one_of(2, self.rng)

    def learn(self, transition: Transition[Any, int]) -> None:
        inputs = self.state.of(transition.before) + (force_of(transition.action, 1.0),)  # noqa: RUF005
        for column, value in enumerate(inputs + self.state.of(transition.after)):
            for row in range(len(inputs)):
                self.moments[row, column] += inputs[row] * value
        self.trial[0], self.trial[1] = self.trial[0] + 1, transition.failed

    def end_trial(self, ending: Ending) -> None:
        pass

    def between_trials(self) -> None:
        steps, failed = self.trial
        self.trial[:] = 0
        if np.isfinite(self.moments).all():
            self.solve()
        if failed:  # Else a long past on another rig would outweigh all that short trials show.
            steps_held = self.moments[-1, len(self.moments) - 1]  # Each push, squared, is 1.
            self.moments[:] *= min(1, TRIALS_REMEMBERED * steps / steps_held)

    def solve(self) -> None:
        from scipy.linalg import solve_discrete_are

        inputs = len(self.moments)  # The state, and the push as -1 or 1.
        model, _, rank, _ = np.linalg.lstsq(self.moments[:, :inputs], self.moments[:, inputs:])
        a, b = model[:-1].T, model[-1:].T
        # Too little data, or a model that nothing could hold up, leaves the gains as they were.
        with suppress(np.linalg.LinAlgError, ValueError):
            if rank == SENSED + self.in_flight + 1:
                cost_to_go = solve_discrete_are(a, b, np.diag(self.costs), np.eye(1))
                self.gains[:] = (b.T @ cost_to_go @ a / (1 + b.T @ cost_to_go @ b))[0]


@kernel
def _sensed(reading: Reading) -> tuple[float, float, float, float]:
    return reading.position_m, reading.velocity_m_per_s, reading.angle_rad, reading.rate_rad_per_s


class LqrSettings(Settings):
    position_cost_per_m2: float = Field(1, gt=0, le=1e9)
    angle_cost_per_rad2: float = Field(10, gt=0, le=1e9)


def _build(problem: Problem, rng: np.random.Generator, settings: LqrSettings) -> Lqr:
    import_module("scipy.linalg")  # Slow, so now: not for every rig, and not between two trials.
    in_flight = problem.body.pushes_in_flight
    state = SensedAndInFlight() if in_flight else Sensed()
    costs = [settings.position_cost_per_m2, 0, settings.angle_cost_per_rad2, 0]
    costs += [0, 0] if in_flight else []
    moments = np.zeros((len(costs) + 1, 2 * len(costs) + 1))
    return Lqr(state, in_flight, moments, np.zeros(len(costs)), np.zeros(2), constant(costs), rng)


LQR = Recipe(LqrSettings, _build, uses_states=False)
