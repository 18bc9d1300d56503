"""The robot's own motion in the plane. It pushes boxes, stops at walls, and turns on the spot."""

import math
from typing import NamedTuple

from trundle.robot.arrays import Floats
from trundle.robot.kernel import kernel, large_kernel, part
from trundle.robot.pusher.body import BUMPER_REACH_M
from trundle.sim import GRAVITY_M_PER_S2
from trundle.sim.fast.pusher.contact import SLOP_M, Contacts
from trundle.sim.pusher.geometry import distance_to, is_clear, is_within
from trundle.sim.pusher.room import AT

TURN_SUBSTEP_RAD = 0.1
TURN_KEPT_IN_A_SKID = 1 / 3  # As measured in PyBullet.


@part
class Chassis(NamedTuple):
    """A disc on the axle and, if the robot has a tail, a second one behind it."""

    contacts: Contacts
    drawn: Floats
    radius_m: float
    tail_m: float
    substep_m: float
    drive_force_n: float
    bump_arc_cos: float

    def advance(self, rects: Floats, pose: Floats, distance_m: float) -> float:
        """Drive straight, backwards if negative. Return the metres made."""
        ahead_x, ahead_y = math.cos(pose[2]), math.sin(pose[2])
        # The leading disc clears the way for the other.
        back_m = self.tail_m if distance_m < 0 else 0.0
        x, y = pose[0] - back_m * ahead_x, pose[1] - back_m * ahead_y
        half_m = distance_m / 2
        swept_m = self.radius_m + abs(half_m)
        if not is_clear(rects, 0, len(rects), x + half_m * ahead_x, y + half_m * ahead_y, swept_m):
            sign = math.copysign(1.0, distance_m)
            made_m = _push(self, rects, x, y, sign * ahead_x, sign * ahead_y, abs(distance_m))
            distance_m = sign * made_m
        pose[0] += distance_m * ahead_x
        pose[1] += distance_m * ahead_y
        return distance_m

    def turn(self, rects: Floats, pose: Floats, angle_rad: float) -> float:
        """Turn on the spot. Return the radians that the wheels made."""
        reach_m = self.radius_m + self.tail_m
        if self.tail_m > 0 and not is_clear(rects, 0, len(rects), pose[0], pose[1], reach_m):
            return _swing_tail(self, rects, pose, angle_rad)
        pose[2] += angle_rad
        return angle_rad

    def bumper(self, rects: Floats, pose: Floats) -> bool:
        for i in range(len(rects)):
            if is_within(rects, i, pose[0], pose[1], self.radius_m + BUMPER_REACH_M):
                _, away_x, away_y = distance_to(rects, i, pose[0], pose[1])
                if -away_x * math.cos(pose[2]) - away_y * math.sin(pose[2]) >= self.bump_arc_cos:
                    return True
        return False


@large_kernel
def _push(
    chassis: Chassis,
    rects: Floats,
    x: float,
    y: float,
    ahead_x: float,
    ahead_y: float,
    distance_m: float,
) -> float:
    """Move a disc in substeps until it has gone the distance or stalls. Return the metres made."""
    contacts, radius_m, drawn = chassis.contacts, chassis.radius_m, chassis.drawn
    sliding_n = drawn[AT.floor_friction] * drawn[AT.box_mass_kg] * GRAVITY_M_PER_S2
    strength = chassis.drive_force_n / sliding_n
    made_m, substep_m = 0.0, chassis.substep_m
    while made_m < distance_m - 1e-9:
        at_x, at_y = x + made_m * ahead_x, y + made_m * ahead_y
        wanted_m = min(substep_m, distance_m - made_m)
        step_m = wanted_m
        for wall in range(contacts.boxes, len(rects)):
            if is_within(rects, wall, at_x, at_y, radius_m + step_m):
                gap_m, away_x, away_y = distance_to(rects, wall, at_x, at_y)
                gap_m, closing = gap_m - radius_m, -away_x * ahead_x - away_y * ahead_y
                if closing * step_m > max(gap_m + SLOP_M, 0.0):
                    step_m = max(gap_m, 0.0) / closing
        if step_m < 1e-9:
            break
        contacts.clear(step_m * ahead_x, step_m * ahead_y)
        reach_m = 2 * step_m  # A turning box's corner outruns the robot.
        for box in range(contacts.boxes):
            contacts.touch(rects, len(rects), box, at_x, at_y, radius_m, reach_m)
        contacts.spread(rects, reach_m)
        gives_way = contacts.solve(drawn[AT.contact_friction], step_m / 20)
        if gives_way and contacts.load(ahead_x, ahead_y) <= strength:
            contacts.move_boxes(rects)
            made_m += step_m
        elif substep_m == chassis.substep_m:
            substep_m /= 4  # Creep up to the jam.
        else:
            break
    return made_m


@large_kernel
def _swing_tail(chassis: Chassis, rects: Floats, pose: Floats, angle_rad: float) -> float:
    """Turn in substeps. Whatever the tail meets shoves the robot aside, and its wheels slip."""
    substeps = max(1, math.ceil(abs(angle_rad) / TURN_SUBSTEP_RAD))
    for done in range(substeps):
        turn_rad = angle_rad / substeps
        if not is_clear(rects, 0, len(rects), *_tail(chassis, pose, turn_rad), chassis.radius_m):
            turn_rad *= TURN_KEPT_IN_A_SKID
            if not _shove_clear(chassis, rects, pose, turn_rad):
                return angle_rad * done / substeps
        pose[2] += turn_rad
    return angle_rad


@kernel
def _tail(chassis: Chassis, pose: Floats, turn_rad: float) -> tuple[float, float]:
    heading_rad, tail_m = pose[2] + turn_rad, chassis.tail_m
    return pose[0] - tail_m * math.cos(heading_rad), pose[1] - tail_m * math.sin(heading_rad)


@kernel
def _shove_clear(chassis: Chassis, rects: Floats, pose: Floats, turn_rad: float) -> bool:
    """Move the robot to where it has room for this turn. Return whether there is such a place."""
    discs = (_tail(chassis, pose, turn_rad), (pose[0], pose[1]))
    shove_x, shove_y = 0.0, 0.0
    for _ in range(4):
        clear = True
        for i in range(len(rects)):
            for x, y in discs:
                distance_m, away_x, away_y = distance_to(rects, i, x + shove_x, y + shove_y)
                depth_m = chassis.radius_m - distance_m
                if depth_m > 2 * SLOP_M:
                    shove_x, shove_y = shove_x + depth_m * away_x, shove_y + depth_m * away_y
                    clear = False
        if clear:
            pose[0] += shove_x
            pose[1] += shove_y
            return True
    return False
