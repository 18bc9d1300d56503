"""Where the walls are: the smallest rectangle that holds the echoes heard so far.

Nothing lies beyond a wall, so an echo from well inside that rectangle came from a box.
"""

import math
from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Floats, constant
from trundle.robot.kernel import part
from trundle.robot.pusher.frames import rotated

TILTS = 16  # The angles at which the rectangle is tried, over a quarter turn.
DIRECTIONS = 4 * TILTS
COS, SIN, MIDDLE_U, MIDDLE_V, HALF_U, HALF_V = range(6)  # u and v run along the walls.


@part
class Outline(NamedTuple):
    """Places and directions are in the frame of the robot's dead reckoning."""

    compass: Floats  # The cosines of the directions, and their sines.
    extents_m: Floats  # How far the echoes reach in each direction.
    walls: Floats

    def clear(self) -> None:
        """Know only of the origin."""
        self.extents_m.fill(0.0)

    def shrink(self, by_m: float) -> None:
        """Draw every wall in, so that a false echo or a drift is forgotten in time."""
        for direction in range(DIRECTIONS):
            self.extents_m[direction] -= by_m

    def include(self, x_m: float, y_m: float, radius_m: float) -> None:
        compass, extents_m = self.compass, self.extents_m
        for direction in range(DIRECTIONS):
            reach_m = x_m * compass[COS, direction] + y_m * compass[SIN, direction] + radius_m
            extents_m[direction] = max(extents_m[direction], reach_m)

    def fit(self) -> None:
        """Find the walls, once a sweep's echoes have been included."""
        walls, extents_m, least_m2 = self.walls, self.extents_m, math.inf
        for tilt in range(TILTS):
            east_m, north_m = extents_m[tilt], extents_m[tilt + TILTS]
            west_m, south_m = extents_m[tilt + 2 * TILTS], extents_m[tilt + 3 * TILTS]
            area_m2 = (east_m + west_m) * (north_m + south_m)
            if area_m2 < least_m2:
                least_m2 = area_m2
                walls[COS], walls[SIN] = self.compass[COS, tilt], self.compass[SIN, tilt]
                walls[MIDDLE_U], walls[HALF_U] = (east_m - west_m) / 2, (east_m + west_m) / 2
                walls[MIDDLE_V], walls[HALF_V] = (north_m - south_m) / 2, (north_m + south_m) / 2

    def along_walls(self, x: float, y: float) -> tuple[float, float]:
        """Return a vector's u and v."""
        return rotated(x, y, self.walls[COS], -self.walls[SIN])

    def depth_m(self, x_m: float, y_m: float) -> float:
        """Return how far inside the walls a place is, or 0."""
        walls, (u_m, v_m) = self.walls, self.along_walls(x_m, y_m)
        in_u_m = walls[HALF_U] - abs(u_m - walls[MIDDLE_U])
        in_v_m = walls[HALF_V] - abs(v_m - walls[MIDDLE_V])
        return float(max(min(in_u_m, in_v_m), 0.0))

    def clearance_m(self, x_m: float, y_m: float, cos: float, sin: float) -> float:
        """Return how far it is to a wall from a place inside them, in a direction."""
        walls, (u_m, v_m) = self.walls, self.along_walls(x_m, y_m)
        to_u, to_v = self.along_walls(cos, sin)
        left_u_m = walls[HALF_U] - math.copysign(1.0, to_u) * (u_m - walls[MIDDLE_U])
        left_v_m = walls[HALF_V] - math.copysign(1.0, to_v) * (v_m - walls[MIDDLE_V])
        return float(min(left_u_m / (abs(to_u) + 1e-9), left_v_m / (abs(to_v) + 1e-9)))


def outline() -> Outline:
    angles_rad = np.linspace(0, math.tau, DIRECTIONS, endpoint=False)
    compass = constant([np.cos(angles_rad), np.sin(angles_rad)])
    return Outline(compass, np.zeros(DIRECTIONS), np.zeros(HALF_V + 1))
