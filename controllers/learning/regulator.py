"""The linear-quadratic regulator (Kalman, 1960), in plain Python."""

import numpy as np

from trundle.robot.arrays import Floats


def lqr_gains(a: Floats, b: Floats, state_costs: Floats, command_cost: float) -> Floats:
    """Return K, by command and state, so that u = -K x best holds x' = A x + B u at zero.

    Each cost is that of a square. Raises ValueError if no gains could hold it.
    """
    from scipy.linalg import solve_discrete_are

    effort = command_cost * np.eye(b.shape[1])
    cost_to_go = solve_discrete_are(a, b, np.diag(state_costs), effort)
    gains: Floats = np.linalg.solve(effort + b.T @ cost_to_go @ b, b.T @ cost_to_go @ a)
    return gains
