"""Gives logged pushes to the simulator's own mechanics, from many starts at once."""

import math
from typing import NamedTuple

from trundle.robot.arrays import Floats
from trundle.robot.cartpole import State
from trundle.robot.controls import clamped
from trundle.robot.kernel import part
from trundle.sim.fast.cartpole.model import Mechanics
from trundle.sim.flaws.transducers import motor_output

SUBSTEPS = 4


@part
class Replay(NamedTuple):
    mechanics: Mechanics
    motor_gain: float
    dead_band_n: float
    cart_friction_n: float
    # Friction turns over within this speed of rest. A sudden turn would have no slope to follow.
    reversal_m_per_s: float
    pivot_friction_n_m_s: float
    period_s: float
    lag_periods: float  # From a push to the positions that show it.
    back_emf_n_s_per_m: float

    def run(self, starts: Floats, asked_n: Floats, out: Floats) -> None:
        """Fill in each row's positions and angles. Its pushes begin before its start does."""
        earlier = asked_n.shape[1] - (out.shape[1] - 1)
        for row in range(len(starts)):
            state = State(starts[row, 0], starts[row, 1], starts[row, 2], starts[row, 3])
            for step in range(out.shape[1]):
                out[row, step, 0], out[row, step, 1] = state.position_m, state.angle_rad
                for substep in range(SUBSTEPS):
                    since = earlier + step + substep / SUBSTEPS - self.lag_periods
                    state = self.substep(state, self.mean_force_n(asked_n, row, since))

    def mean_force_n(self, asked_n: Floats, row: int, since: float) -> float:
        """A push may arrive within a substep, so the result is smooth in the delay."""
        last = asked_n.shape[1] - 1
        push = min(max(math.floor(since), 0), last)
        share = min(max(SUBSTEPS * (push + 1 - since), 0.0), 1.0)
        return float(share * asked_n[row, push] + (1 - share) * asked_n[row, min(push + 1, last)])

    def substep(self, state: State, asked_n: float) -> State:
        """Use the midpoint rule. Euler's feeds a swing, and friction would be fitted to that."""
        duration_s = self.period_s / SUBSTEPS
        middle = self.euler(state, asked_n, duration_s / 2)
        beyond = self.euler(middle, asked_n, duration_s)
        return State(
            state[0] + beyond[0] - middle[0],
            state[1] + beyond[1] - middle[1],
            state[2] + beyond[2] - middle[2],
            state[3] + beyond[3] - middle[3],
        )

    def euler(self, state: State, asked_n: float, duration_s: float) -> State:
        asked_n -= self.back_emf_n_s_per_m * state.velocity_m_per_s
        force_n = motor_output(asked_n, self.motor_gain, self.dead_band_n)
        force_n -= self.cart_friction_n * clamped(state.velocity_m_per_s / self.reversal_m_per_s, 1)
        turning_n_m = self.pivot_friction_n_m_s * state.rate_rad_per_s
        return self.mechanics.after(state, force_n, turning_n_m, duration_s)
