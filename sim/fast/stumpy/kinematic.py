"""Stumpy by geometry alone: the tip never slips, and the body never coasts."""

import math
from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Floats, Ints, constant
from trundle.robot.kernel import kernel, part
from trundle.robot.stumpy import Body, Move, Reading
from trundle.robot.stumpy.reading import NO_MOVE, Grid, check_finite

Tip = tuple[float, float]  # x and z in metres, as `Body.tip_m` gives them.

POSE, ACTION = range(2)
LAST_MOVE_M, TRIAL_M = range(2)


@part
class KinematicStumpy(NamedTuple):
    """Every move is worked out once, by `move_tables`. Each trial starts in a random pose."""

    grid: Grid
    next_poses: Ints  # By pose and move.
    travels_m: Floats
    latest: Ints
    odometer: Floats
    rng: np.random.Generator

    def reset(self) -> Reading:
        self.latest[POSE], self.latest[ACTION] = int(self.rng.random() * self.grid.poses()), NO_MOVE
        self.odometer[LAST_MOVE_M] = self.odometer[TRIAL_M] = 0.0
        return self.read()

    def step(self, action: int) -> Reading:
        travel_m = self.travels_m[self.latest[POSE], action]
        check_finite(travel_m)
        self.latest[POSE], self.latest[ACTION] = self.next_poses[self.latest[POSE], action], action
        self.odometer[LAST_MOVE_M] = travel_m
        self.odometer[TRIAL_M] += travel_m
        return self.read()

    def read(self) -> Reading:
        pose = self.grid.pose(int(self.latest[POSE]))
        return Reading(pose, int(self.latest[ACTION]), float(self.odometer[LAST_MOVE_M]))

    def measures(self) -> tuple[float]:
        return (float(self.odometer[TRIAL_M]),)

    def true_x_m(self) -> float:
        return float(self.odometer[TRIAL_M])


def kinematic_stumpy(body: Body, rng: np.random.Generator) -> KinematicStumpy:
    grid = body.grid()
    tips = [body.tip_m(body.angles(grid.pose(number))) for number in range(grid.poses())]
    latest = np.array([0, NO_MOVE], np.int64)
    return KinematicStumpy(
        grid, *move_tables(grid, tips, body.wheel_radius_m), latest, np.zeros(2), rng
    )


def move_tables(grid: Grid, tips: list[Tip], axle_z_m: float) -> tuple[Ints, Floats]:
    """Return where each move leads from each pose, and how far it rolls the axle."""
    next_poses = [
        [grid.number(grid.after(grid.pose(number), move)) for move in Move]
        for number in range(grid.poses())
    ]
    travels_m = [
        [rolled_m(tip, tips[number], axle_z_m) for number in numbers]
        for tip, numbers in zip(tips, next_poses, strict=True)
    ]
    return constant(next_poses, np.int64), constant(travels_m)


@kernel
def rolled_m(start: Tip, end: Tip, axle_z_m: float) -> float:
    """Return how much nearer the axle comes to the tip while the tip is on the floor."""
    (start_x_m, start_z_m), (end_x_m, end_z_m) = start, end
    if start_z_m >= 0 and end_z_m >= 0:
        return 0.0
    if start_z_m >= 0 or end_z_m >= 0:  # It lands or lifts, taken to be on a straight path.
        crossing = start_x_m + (end_x_m - start_x_m) * start_z_m / (start_z_m - end_z_m), 0.0
        start, end = (crossing, end) if start_z_m >= 0 else (start, crossing)
    return _reach_m(start, axle_z_m) - _reach_m(end, axle_z_m)


@kernel
def _reach_m(tip: Tip, axle_z_m: float) -> float:
    """Return how far ahead of the axle the tip is, once the body has tilted to stand on it."""
    x_m, z_m = tip
    return math.sqrt(x_m**2 + (z_m - axle_z_m) ** 2 - axle_z_m**2)
