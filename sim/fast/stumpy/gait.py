"""The best that any policy can do in the kinematic model."""

import numpy as np

from trundle.robot.arrays import Floats, Ints


def best_gait_m_per_move(next_poses: Ints, travels_m: Floats) -> float:
    """Return the greatest mean travel of any cycle of moves, exactly (Karp, 1978)."""
    poses = len(next_poses)
    farthest_m = np.zeros((poses + 1, poses))  # In so many moves, from each pose.
    for moves in range(poses):
        farthest_m[moves + 1] = (travels_m + farthest_m[moves][next_poses]).max(axis=1)
    moves_left = np.arange(poses, 0, -1)[:, np.newaxis]
    return float(((farthest_m[-1] - farthest_m[:-1]) / moves_left).min(axis=0).max())
