"""The learner's own simulator, and its fit to logged flight.

It knows gravity, how a rigid body moves, and which stick drives which axis. It learns how each of
the six velocities changes in the body's frame, as Abbeel, Ganapathi and Ng (2006) do.
"""

from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Floats, Learned
from trundle.robot.helicopter.geometry import plus, rates_between, to_body, to_world, turned
from trundle.robot.helicopter.reading import GRAVITY_M_PER_S2, PERIOD_S, Motion, Reading, Sticks
from trundle.robot.kernel import kernel, large_kernel, part

AXES = ("u", "v", "w", "p", "q", "r")
DRAG, STICK, BIAS = range(3)  # The columns of `responses`.
# A logged step: its number in the flight; by axis, the velocity, the stick and the velocity's
# change; and the mean rates.
NUMBER, VELOCITIES, DRIVES, CHANGES, MEAN_RATES, COLUMNS = 0, 1, 7, 13, 19, 22
RIDGE = 1e-5  # Settles what a few steps leave open.
MOST_MEMORY = 0.98


@part
class Simulator(NamedTuple):
    """In one step, a velocity changes by drag * velocity + gain * stick + bias + gust."""

    responses: Learned  # By axis.
    turn_shares: Learned  # How much of the change in each rate the step's own turn shows.
    gust_memories: Learned  # The share of a gust that is left one step later.
    gust_sizes: Learned  # The standard deviation of what each step adds to it.

    def after(self, motion: Motion, sticks: Sticks, gusts: Floats) -> Motion:
        position, velocity, rates, attitude = motion
        drives, shares = _by_axis(sticks), self.turn_shares
        p, q, r = rates
        dp = self.change(3, p, drives, gusts)
        dq = self.change(4, q, drives, gusts)
        dr = self.change(5, r, drives, gusts)
        mean_rates = p + shares[0] * dp, q + shares[1] * dq, r + shares[2] * dr
        midway = turned(attitude, mean_rates, PERIOD_S / 2)
        u, v, w = to_body(midway, velocity)
        du = self.change(0, u, drives, gusts)
        dv = self.change(1, v, drives, gusts)
        dw = self.change(2, w, drives, gusts)
        gained = plus(to_world(midway, (du, dv, dw)), PERIOD_S, GRAVITY_M_PER_S2)
        return Motion(
            plus(position, PERIOD_S, plus(velocity, 0.5, gained)),
            plus(velocity, 1.0, gained),
            (p + dp, q + dq, r + dr),
            turned(attitude, mean_rates, PERIOD_S),
        )

    def change(self, axis: int, velocity: float, drives: tuple[float, ...], gusts: Floats) -> float:
        by = self.responses
        steady: float = by[axis, DRAG] * velocity + by[axis, STICK] * drives[axis] + by[axis, BIAS]
        return steady + float(gusts[axis])

    def fit(self, log: Floats) -> None:
        """Fit every number to the logged steps, in plain Python."""
        follows = log[:, NUMBER] == np.roll(log[:, NUMBER], 1) + 1
        for axis in range(len(AXES)):
            inputs = np.c_[log[:, VELOCITIES + axis], log[:, DRIVES + axis], np.ones(len(log))]
            fitted = _regression(inputs, log[:, CHANGES + axis], follows)
            self.responses[axis], self.gust_memories[axis], self.gust_sizes[axis] = fitted
        # Drag can only slow. A few steps may say otherwise, and that simulator would blow up.
        self.responses[:, DRAG] = self.responses[:, DRAG].clip(-1, 0)
        rates, changes = log[:, VELOCITIES + 3 : DRIVES], log[:, CHANGES + 3 : MEAN_RATES]
        self.turn_shares[:] = _slope(changes, log[:, MEAN_RATES:] - rates)

    def draw_gusts(self, flights: int, steps: int, rng: np.random.Generator) -> Floats:
        """Return gusts like the logged ones, by flight, step and axis, in plain Python."""
        gusts = self.gust_sizes * rng.standard_normal((flights, steps, len(AXES)))
        for step in range(1, steps):
            gusts[:, step] += self.gust_memories * gusts[:, step - 1]
        return gusts


def unfitted() -> Simulator:
    axes = len(AXES)
    return Simulator(np.zeros((axes, 3)), np.zeros(3), np.zeros(axes), np.zeros(axes))


@large_kernel
def logged(before: Reading, after: Reading) -> tuple[float, ...]:
    """Return a step as a row of the log. This undoes the geometry of `Simulator.after`."""
    (_, velocity, rates, attitude), then = before.motion, after.motion
    mean_rates = rates_between(attitude, then.attitude, PERIOD_S)
    midway = turned(attitude, mean_rates, PERIOD_S / 2)
    pushed = plus(plus(then.velocity_m_per_s, -1.0, velocity), -PERIOD_S, GRAVITY_M_PER_S2)
    return (
        *(float(after.steps),),
        *to_body(midway, velocity),
        *rates,
        *_by_axis(after.action),
        *to_body(midway, pushed),
        *plus(then.rates_rad_per_s, -1.0, rates),
        *mean_rates,
    )


@kernel
def _by_axis(sticks: Sticks) -> tuple[float, ...]:
    """No stick drives u or v. A helicopter moves along by tilting."""
    aileron, elevator, rudder, collective = sticks
    return 0.0, 0.0, collective, aileron, elevator, rudder


def _regression(inputs: Floats, outputs: Floats, follows: Floats) -> tuple[Floats, float, float]:
    """Return the coefficients, and the memory and size of the noise (Cochrane and Orcutt, 1949).

    Gusts linger and the pilot answers them, so plain least squares would credit them to the sticks.
    """
    rows = np.c_[inputs, outputs]
    previous = np.roll(rows, 1, axis=0) * follows[:, None]
    memory = 0.0
    for _ in range(4):
        fresh = rows - memory * previous
        x, y = fresh[:, :-1], fresh[:, -1]
        coefficients = np.linalg.solve(x.T @ x + RIDGE * np.eye(x.shape[1]), x.T @ y)
        to_residual = np.append(-coefficients, 1)
        memory = float(_slope(previous @ to_residual, rows @ to_residual).clip(0, MOST_MEMORY))
    return coefficients, memory, float(np.std(fresh @ to_residual))


def _slope(x: Floats, y: Floats) -> Floats:
    """Fit a line through the origin to each column."""
    slope: Floats = (x * y).sum(axis=0) / ((x * x).sum(axis=0) + RIDGE**2)
    return slope
