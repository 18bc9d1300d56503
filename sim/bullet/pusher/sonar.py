"""A ring of sonars in PyBullet: each gives the shortest of three level rays."""

import math

from trundle.robot.pusher import Body
from trundle.robot.pusher.frames import rotated
from trundle.sim.bullet.client import Client
from trundle.sim.bullet.pusher.arena import Arena, Layer
from trundle.sim.pusher.echoes import EchoFlaws
from trundle.sim.pusher.room import Room

SOLID = Layer.BOX | Layer.FIXTURE

Pose = tuple[float, float, float]  # The robot's x, y and heading.


class SonarRing:
    def __init__(
        self, client: Client, body: Body, room: Room, arena: Arena, flaws: EchoFlaws
    ) -> None:
        self._flaws = flaws
        self._client = client
        self._height_m = arena.push_height_m
        self._max_m = body.sonar_max_m
        box, wall = room.range_scales(body)
        self._scales = {solid: box if arena.is_box(solid) else wall for solid in arena.solids}
        reach_m = body.sonar_max_m / min(box, wall)
        # A ray misses a solid that it starts in, and a robot sinks a little into what it pushes.
        # So each ray starts behind its transducer.
        self._run_up_m = body.radius_m / 8
        self._length_m = self._run_up_m + reach_m
        rays = [(x, y, math.cos(angle), math.sin(angle)) for x, y, angle in body.sonar_rays()]
        self._cones = [rays[first : first + 3] for first in range(0, len(rays), 3)]

    def ranges_m(self, pose: Pose) -> tuple[float, ...]:
        self._flaws.draw()
        return tuple(self._sensed_m(sonar, pose) for sonar in range(len(self._cones)))

    def range_m(self, sonar: int, pose: Pose) -> float:
        self._flaws.draw_for(sonar)
        return self._sensed_m(sonar, pose)

    def _sensed_m(self, sonar: int, pose: Pose) -> float:
        x_m, y_m, heading_rad = pose
        cos, sin = math.cos(heading_rad), math.sin(heading_rad)
        starts, ends, directions = [], [], []
        for ahead_m, left_m, ray_cos, ray_sin in self._cones[sonar]:
            x, y = rotated(ahead_m, left_m, cos, sin)
            to_x, to_y = rotated(ray_cos, ray_sin, cos, sin)
            x, y = x_m + x - self._run_up_m * to_x, y_m + y - self._run_up_m * to_y
            starts.append((x, y, self._height_m))
            ends.append((x + self._length_m * to_x, y + self._length_m * to_y, self._height_m))
            directions.append((to_x, to_y))
        hits = self._client.rayTestBatch(starts, ends, collisionFilterMask=SOLID)
        nearest_m, least_facing = math.inf, self._flaws.least_facing()
        for (solid, _, share, _, normal), (to_x, to_y) in zip(hits, directions, strict=True):
            if solid >= 0 and abs(to_x * normal[0] + to_y * normal[1]) >= least_facing:
                distance_m = (share * self._length_m - self._run_up_m) * self._scales[solid]
                nearest_m = min(nearest_m, distance_m)
        return self._flaws.range_m(sonar, max(nearest_m, 0.0), self._max_m)
