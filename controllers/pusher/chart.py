"""Where a box-pusher is in its room, from its odometry and its echoes alone."""

import math
from typing import NamedTuple

import numpy as np

from trundle.controllers.pusher.outline import Outline, outline
from trundle.robot.arrays import Floats, constant
from trundle.robot.kernel import part
from trundle.robot.pusher import Body, Reading
from trundle.robot.pusher.frames import rotated
from trundle.robot.pusher.reading import NO_MOVE, SONARS

X, Y, COS, SIN, HEADING = range(5)  # The columns of a pose.


@part
class Chart(NamedTuple):
    """Dead reckoning from where the trial began, and the walls as seen from there."""

    outline: Outline
    reckoned: Floats  # The robot's pose.
    mounts: Floats  # Each slot's pose on the robot.
    half_cone_sin: float
    radius_m: float
    drift_m: float  # By which the reckoning may go wrong in one move.

    def follow(self, reading: Reading, travel_m: float) -> None:
        """Take in the next reading, and how far ahead the robot is believed to have gone."""
        pose, walls = self.reckoned, self.outline
        if reading.action == NO_MOVE:
            pose.fill(0.0)
            walls.clear()
        pose[X], pose[Y] = self.place(travel_m, 0.0)
        pose[HEADING] += reading.turn_rad
        pose[COS], pose[SIN] = math.cos(pose[HEADING]), math.sin(pose[HEADING])
        walls.shrink(self.drift_m)
        walls.include(pose[X], pose[Y], self.radius_m)
        for slot in range(SONARS):
            if reading.ranges_m[slot] < math.inf:
                x_m, y_m = self.on_beam(slot, reading.ranges_m[slot], 0.0)
                walls.include(x_m, y_m, 0.0)
        walls.fit()

    def echo_depth_m(self, slot: int, range_m: float) -> float:
        """Return how far inside the walls an echo lies at least, or 0 if there is none."""
        if range_m == math.inf:
            return 0.0
        depth_m = math.inf
        for edge in (-self.half_cone_sin, self.half_cone_sin):
            x_m, y_m = self.on_beam(slot, range_m, edge * range_m)
            depth_m = min(depth_m, self.outline.depth_m(x_m, y_m))
        return depth_m

    def clearance_m(self, ahead: float, left: float) -> float:
        """Return how far the walls are from the robot's middle, along a unit vector."""
        pose = self.reckoned
        cos, sin = rotated(ahead, left, pose[COS], pose[SIN])
        return self.outline.clearance_m(pose[X], pose[Y], cos, sin)

    def heading_among_walls(self) -> tuple[float, float]:
        """Return the cosine and sine of four times the angle to a wall, the same for all four."""
        cos, sin = self.outline.along_walls(self.reckoned[COS], self.reckoned[SIN])
        cos, sin = rotated(cos, sin, cos, sin)
        return rotated(cos, sin, cos, sin)

    def on_beam(self, slot: int, out_m: float, aside_m: float) -> tuple[float, float]:
        """Return the place that lies so far out from a sonar, and so far left of its axis."""
        mounts = self.mounts
        ahead_m, left_m = rotated(out_m, aside_m, mounts[slot, COS], mounts[slot, SIN])
        return self.place(mounts[slot, X] + ahead_m, mounts[slot, Y] + left_m)

    def place(self, ahead_m: float, left_m: float) -> tuple[float, float]:
        """Return the place that lies so far from the robot."""
        pose = self.reckoned
        x_m, y_m = rotated(ahead_m, left_m, pose[COS], pose[SIN])
        return pose[X] + x_m, pose[Y] + y_m

    def relative(self, x_m: float, y_m: float) -> tuple[float, float]:
        """Return how far ahead of the robot a place lies, and how far to its left."""
        pose = self.reckoned
        return rotated(x_m - pose[X], y_m - pose[Y], pose[COS], -pose[SIN])


def chart(body: Body) -> Chart:
    poses = body.sonar_poses()
    x_m, y_m, angle_rad = np.transpose([poses[sonar or 0] for sonar in body.slots])
    return Chart(
        outline=outline(),
        reckoned=np.zeros(HEADING + 1),
        mounts=constant(np.column_stack([x_m, y_m, np.cos(angle_rad), np.sin(angle_rad)])),
        half_cone_sin=math.sin(math.radians(body.sonar_cone_deg) / 2),
        radius_m=body.radius_m,
        drift_m=body.step_m / 20,
    )
