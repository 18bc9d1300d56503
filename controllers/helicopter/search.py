"""Policy search on fixed scenarios: PEGASUS (Ng and Jordan, 2000).

With the gusts drawn once, a policy's simulated return is a smooth function of its weights. It is
also minus a sum of squares, so a least-squares solver can climb it.
"""

from typing import NamedTuple

import numpy as np

from trundle.controllers.helicopter.pilot import INPUTS, Pilot, untrained
from trundle.controllers.helicopter.simulator import Simulator
from trundle.robot.arrays import Floats
from trundle.robot.helicopter.pattern import Pattern
from trundle.robot.helicopter.reading import ERRORS
from trundle.robot.kernel import native, part

WIRING = (  # The inputs that each stick may answer.
    ("y", "v", "qx", "p", "integral of y", "trim"),
    ("x", "u", "qy", "q", "integral of x", "trim"),
    ("qz", "r", "trim"),
    ("z", "w", "integral of z", "trim"),
)
WIRED = np.array([[name in inputs for name in INPUTS] for inputs in WIRING])
# A long flight that tumbles has no useful slope. So each search starts from a shorter one's result.
HORIZONS = (5, 15, 50, 200)
# Each flight also has a steady push on each axis, as a share of the gusts' size. Without it a slow
# drift would cost too little to be cured, and the policy would not be ready for another wind.
STEADY_PUSH = 0.7
LEAST_GUST = 0.02  # A few logged steps can be fitted exactly, and so show no gusts at all.
TOLERANCE, MOST_ITERATIONS = 3e-3, 20


@part
class Scenarios(NamedTuple):
    simulator: Simulator
    pattern: Pattern
    pilot: Pilot
    gusts: Floats  # By flight, step and axis.
    errors: Floats  # By step, flight and error.

    def fly(self, steps: int) -> None:
        for flight in range(len(self.gusts)):
            self.pilot.forget()
            motion = self.pattern.target(0)
            errors = self.pattern.errors(motion, 0)
            for step in range(steps):
                sticks = self.pilot.sticks(errors)
                motion = self.simulator.after(motion, sticks, self.gusts[flight, step])
                errors = self.pattern.errors(motion, step + 1)
                for place, error in enumerate(errors):
                    self.errors[step, flight, place] = error


def search(
    simulator: Simulator,
    pattern: Pattern,
    flights: int,
    weight_cost: float,
    rng: np.random.Generator,
) -> Floats:
    """Return the weights that fly the simulator best, over this many flights."""
    from scipy.optimize import least_squares

    gusts = simulator.draw_gusts(flights, HORIZONS[-1], rng)
    size = max(LEAST_GUST, float(np.linalg.norm(simulator.gust_sizes)))
    pushes = rng.standard_normal(gusts[:, :1].shape)
    gusts += STEADY_PUSH * size * (pushes - pushes.mean(axis=0)) / pushes.std(axis=0)
    pilot, errors = untrained(), np.zeros((HORIZONS[-1], flights, len(ERRORS)))
    scenarios = native(Scenarios(simulator, pattern, pilot, gusts, errors))

    def residuals(weights: Floats, steps: int) -> Floats:
        pilot.weights[WIRED] = weights
        scenarios.fly(steps)
        return np.append(errors[:steps], size * np.sqrt(weight_cost * flights * steps) * weights)

    best = pilot.weights[WIRED]
    for steps in HORIZONS:
        best = least_squares(
            residuals, best, args=(steps,), ftol=TOLERANCE, max_nfev=MOST_ITERATIONS
        ).x
    pilot.weights[WIRED] = best
    return pilot.weights
