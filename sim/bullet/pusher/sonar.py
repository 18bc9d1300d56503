"""A ring of sonars in PyBullet: each gives the shortest of three level rays."""

import math
from typing import Any

import numpy as np

from trundle.robot.pusher import Body
from trundle.sim.bullet.client import Client
from trundle.sim.bullet.pusher.arena import Arena, Layer
from trundle.sim.pusher.echoes import EchoFlaws
from trundle.sim.pusher.room import Room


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
        x, y, angle = np.array(body.sonar_rays()).T
        self._starts_and_ends = np.array(
            [
                np.column_stack([x + out_m * np.cos(angle), y + out_m * np.sin(angle)])
                for out_m in (-self._run_up_m, reach_m)
            ]
        )

    def ranges_m(self, x_m: float, y_m: float, heading_rad: float) -> tuple[float, ...]:
        cos, sin = math.cos(heading_rad), math.sin(heading_rad)
        into_room = ((cos, sin, 0), (-sin, cos, 0))
        starts, ends = (self._starts_and_ends @ into_room + (x_m, y_m, self._height_m)).tolist()
        hits = self._client.rayTestBatch(
            starts, ends, collisionFilterMask=Layer.BOX | Layer.FIXTURE
        )
        least_facing = self._flaws.least_facing()
        hits_m = [self._echo_m(least_facing, *ray) for ray in zip(hits, starts, ends, strict=True)]
        self._flaws.draw()
        nearest_m = (max(min(hits_m[ray : ray + 3]), 0.0) for ray in range(0, len(hits), 3))
        return tuple(self._flaws.range_m(i, m, self._max_m) for i, m in enumerate(nearest_m))

    def _echo_m(self, least_facing: float, hit: Any, start: list[float], end: list[float]) -> float:
        solid, _, share, _, normal = hit
        to_x, to_y = (end[0] - start[0]) / self._length_m, (end[1] - start[1]) / self._length_m
        if solid < 0 or abs(to_x * normal[0] + to_y * normal[1]) < least_facing:
            return math.inf
        return float((share * self._length_m - self._run_up_m) * self._scales[solid])
