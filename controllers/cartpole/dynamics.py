"""A linear model of the cart-pole, fitted to its own steps. It is told no physics and no delay."""

from typing import Any, NamedTuple

import numpy as np

from trundle.controllers.contract import Transition
from trundle.robot.arrays import Floats, Learned
from trundle.robot.cartpole import Reading, State
from trundle.robot.cartpole.reading import force_of
from trundle.robot.kernel import kernel, part

SENSED = len(State._fields)
TRIALS_REMEMBERED = 5


class Delayed(NamedTuple):
    """The observation behind a link, where a reading does not yet show the latest pushes."""

    reading: Reading
    state: int
    extended: Floats  # The reading's four numbers, then the pushes, newest first: -1, 1 or 0.


@kernel
def sensed(reading: Reading) -> tuple[float, float, float, float]:
    return reading.position_m, reading.velocity_m_per_s, reading.angle_rad, reading.rate_rad_per_s


@part
class Sensed(NamedTuple):
    """The state is the reading's four numbers."""

    def of(self, observation: Any) -> tuple[float, ...]:
        return sensed(observation.reading)


@part
class SensedAndInFlight(NamedTuple):
    """With the pushes in flight as part of its state, a delayed system is again a linear one."""

    def of(self, observation: Delayed) -> Floats:
        return observation.extended


@part
class LinearModel(NamedTuple):
    """next state = A state + B push, by least squares."""

    state: Sensed | SensedAndInFlight
    moments: Learned  # Sums of (state, push) times (state, push, next state): all that a fit needs.
    trial: Floats  # Its steps, and whether it failed.

    def add(self, transition: Transition[Any, int]) -> None:
        before, after = self.state.of(transition.before), self.state.of(transition.after)
        push, size = force_of(transition.action, 1.0), len(before)
        for row in range(size + 1):
            value = before[row] if row < size else push
            self.moments[row, size] += value * push
            for column in range(size):
                self.moments[row, column] += value * before[column]
                self.moments[row, size + 1 + column] += value * after[column]
        self.trial[0], self.trial[1] = self.trial[0] + 1, transition.failed

    def refit(self, weights: Floats) -> tuple[Floats, Floats] | None:
        """End a trial. Return A and B if the `weights` that come of them should be found anew.

        Weights that held are kept: a steady pole moves little more than its sensors' noise, and
        least squares takes that noise for damping.
        """
        steps, failed = self.trial
        self.trial[:] = 0
        if (weights.any() and not failed) or not np.isfinite(self.moments).all():
            return None
        inputs = len(self.moments)
        model: Any
        model, _, rank, _ = np.linalg.lstsq(self.moments[:, :inputs], self.moments[:, inputs:])
        if failed:  # Else a long past on another rig would outweigh all that short trials show.
            steps_held = self.moments[-1, inputs - 1]  # Each push, squared, is 1.
            self.moments[:] *= min(1, TRIALS_REMEMBERED * steps / steps_held)
        return (model[:-1].T, model[-1:].T) if rank == inputs else None

    def widened(self, saved: dict[str, Any], name: str, weights: Floats) -> dict[str, Any]:
        """Fit a policy's arrays to a learner that allows for more pushes in flight.

        Its `weights` on the state ignore the extra pushes, so it acts as it did. Its model was of
        another delay, and is begun afresh.
        """
        old, wider = saved.get(name, weights[..., :0]), np.zeros_like(weights)
        if old.shape[-1] >= wider.shape[-1]:
            return saved
        wider[..., : old.shape[-1]] = old
        return saved | {name: wider, "moments": np.zeros_like(self.moments)}


def linear_model(in_flight: int) -> LinearModel:
    size = SENSED + in_flight
    state = SensedAndInFlight() if in_flight else Sensed()
    return LinearModel(state, np.zeros((size + 1, 2 * size + 1)), np.zeros(2))
