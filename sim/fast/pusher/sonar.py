"""A ring of sonars in the plane: each gives the shortest of three rays."""

import math
from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Floats, Ints, Scratch, ScratchInts, constant
from trundle.robot.kernel import kernel, large_kernel, part
from trundle.robot.pusher import Body
from trundle.robot.pusher.frames import rotated
from trundle.robot.pusher.reading import SONARS
from trundle.robot.ranges import highest, lowest
from trundle.sim.pusher.echoes import EchoFlaws
from trundle.sim.pusher.geometry import COS, HALF_X, HALF_Y, SIN, X, Y, distance_to, is_within
from trundle.sim.pusher.room import Room

RAYS = 3 * SONARS


@part
class SonarRing(NamedTuple):
    rays: Floats  # Rows of x, y, cos and sin in the robot's frame; one column per ray.
    hits_m: Scratch
    nearby: ScratchInts  # The rectangles within reach.
    reach_m: float  # From the axle. Nothing further away can give an echo.
    scales: Floats  # For each rectangle: its range as sensed, over its distance.
    max_m: Floats  # For each slot. An empty one reaches nothing.
    listed: Ints  # For each slot: its sonar.
    flaws: EchoFlaws

    def ranges_m(self, rects: Floats, pose: Floats) -> tuple[float, ...]:
        rays, hits_m = self.rays, self.hits_m
        cos, sin = math.cos(pose[2]), math.sin(pose[2])
        for ray in range(RAYS):
            hits_m[ray] = math.inf
        nearby = 0
        for i in range(len(rects)):
            if not is_within(rects, i, pose[0], pose[1], self.reach_m):
                continue
            self.nearby[nearby] = i
            nearby += 1
            # The robot's pose as the rectangle sees it.
            x, y = pose[0] - rects[i, X], pose[1] - rects[i, Y]
            x, y = rotated(x, y, rects[i, COS], -rects[i, SIN])
            turn_cos, turn_sin = rotated(cos, sin, rects[i, COS], -rects[i, SIN])
            half_x, half_y, scale = rects[i, HALF_X], rects[i, HALF_Y], self.scales[i]
            for ray in range(RAYS):  # Free of branches, so that it runs on vector units.
                from_x, from_y = rotated(rays[X, ray], rays[Y, ray], turn_cos, turn_sin)
                to_x, to_y = rotated(rays[COS, ray], rays[SIN, ray], turn_cos, turn_sin)
                hit_m = _ray_into_box(x + from_x, y + from_y, to_x, to_y, half_x, half_y)
                hits_m[ray] = _least(hits_m[ray], scale * hit_m)
        least_facing = self.flaws.least_facing()
        if least_facing > 0:
            _lose_glancing_echoes(self, rects, pose, nearby, least_facing)
        echo = self.echo_m
        return echo(0), echo(1), echo(2), echo(3), echo(4), echo(5), echo(6), echo(7)

    def echo_m(self, sonar: int) -> float:
        hits_m, first = self.hits_m, 3 * sonar
        distance_m = _least(_least(hits_m[first], hits_m[first + 1]), hits_m[first + 2])
        return self.flaws.range_m(self.listed[sonar], distance_m, self.max_m[sonar])


def sonar_ring(body: Body, room: Room, rects: int, flaws: EchoFlaws) -> SonarRing:
    cones = np.reshape(body.sonar_rays(), (-1, 3, 3))
    x, y, angle = np.concatenate([cones[sonar or 0] for sonar in body.slots]).T
    rays = constant([x, y, np.cos(angle), np.sin(angle)])
    scales = constant(np.repeat(room.range_scales(body), (room.boxes, rects - room.boxes)))
    max_m = constant([-math.inf if sonar is None else body.sonar_max_m for sonar in body.slots])
    listed = constant([sonar or 0 for sonar in body.slots], np.int64)
    most_error_m = 2 * highest(room.sonar_noise_m) + abs(lowest(room.sonar_offset_m))
    reach_m = float(np.hypot(x, y).max() + (body.sonar_max_m + most_error_m) / scales.min())
    nearby = np.zeros(rects, np.int64)
    return SonarRing(rays, np.zeros(RAYS), nearby, reach_m, scales, max_m, listed, flaws)


@large_kernel
def _lose_glancing_echoes(
    ring: SonarRing, rects: Floats, pose: Floats, nearby: int, least_facing: float
) -> None:
    """Find the surface that each ray hit. This is kept out of the loop that perfect sonars run."""
    rays, cos, sin = ring.rays, math.cos(pose[2]), math.sin(pose[2])
    for ray in range(RAYS):
        from_x, from_y = rotated(rays[X, ray], rays[Y, ray], cos, sin)
        to_x, to_y = rotated(rays[COS, ray], rays[SIN, ray], cos, sin)
        for k in range(nearby):
            if ring.hits_m[ray] == math.inf:
                break
            i = ring.nearby[k]
            out_m = ring.hits_m[ray] / ring.scales[i] - 1e-6
            x, y = pose[0] + from_x + out_m * to_x, pose[1] + from_y + out_m * to_y
            if is_within(rects, i, x, y, 2e-6):
                distance_m, normal_x, normal_y = distance_to(rects, i, x, y)
                if distance_m > 0 and abs(to_x * normal_x + to_y * normal_y) < least_facing:
                    ring.hits_m[ray] = math.inf


@kernel
def _ray_into_box(
    x: float, y: float, to_x: float, to_y: float, half_x: float, half_y: float
) -> float:
    """Return how far a ray goes before it enters a box around the origin: the slab test."""
    # The tiny term spares a ray along an axis from dividing by zero.
    per_x, per_y = 1 / (to_x + 1e-300), 1 / (to_y + 1e-300)
    middle_x, spread_x = -x * per_x, half_x * abs(per_x)
    middle_y, spread_y = -y * per_y, half_y * abs(per_y)
    enters = _most(_most(middle_x - spread_x, middle_y - spread_y), 0.0)
    leaves = _least(middle_x + spread_x, middle_y + spread_y)
    return enters if enters <= leaves else math.inf


# Unlike min and max, these need no test for NaN, and compile to one instruction.
@kernel
def _least(a: float, b: float) -> float:
    return a if a < b else b


@kernel
def _most(a: float, b: float) -> float:
    return a if a > b else b
