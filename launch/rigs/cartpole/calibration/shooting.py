"""Finds the start of each stretch from which the simulator keeps nearest to what was sensed."""

import numpy as np

from trundle.launch.rigs.cartpole.calibration.replay import Replay
from trundle.robot.arrays import Floats
from trundle.robot.kernel import native

NUDGE = 0.005  # Of each of a start's four numbers, to find what it changes.
GAUSS_NEWTON_STEPS = 2


def nearest_paths(replay: Replay, starts: Floats, asked_n: Floats, sensed: Floats) -> Floats:
    """Return positions and angles in the shape of `sensed`. The search begins at `starts`."""
    compiled = native(replay)

    def paths(starts: Floats) -> Floats:
        out = np.empty(sensed.shape)
        compiled.run(starts, asked_n, out)
        return out.reshape(len(starts), -1)

    for _ in range(GAUSS_NEWTON_STEPS):
        path = paths(starts)
        slopes = np.stack([paths(starts + nudge) - path for nudge in NUDGE * np.eye(4)], 1) / NUDGE
        misses = (sensed.reshape(path.shape) - path)[:, :, None]
        normal = slopes @ slopes.mT + 1e-6 * np.eye(4)  # A cart held by friction has no slope.
        starts = starts + np.linalg.solve(normal, slopes @ misses)[:, :, 0]
    return np.nan_to_num(paths(starts), posinf=0, neginf=0).clip(-1e6, 1e6).reshape(sensed.shape)
