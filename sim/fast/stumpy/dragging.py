"""Stumpy tick by tick, in a world with flaws: its body has momentum, and its tip may slip."""

import math
from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Floats, Ints, constant
from trundle.robot.controls import clamped
from trundle.robot.kernel import part
from trundle.robot.stumpy import Angles, Body, Reading
from trundle.robot.stumpy.body import Arm
from trundle.robot.stumpy.reading import NO_MOVE, Grid, check_finite
from trundle.sim import GRAVITY_M_PER_S2
from trundle.sim.fast.stumpy.kinematic import ACTION, POSE, Tip, rolled_m
from trundle.sim.stumpy.crawler import TICK_S, CrawlerFlaws, crawler_flaws
from trundle.sim.stumpy.ground import AT, PART_SHARE, Ground

SKID_LOAD = 0.6  # The share of the weight that rests on the skid, as in the URDF.
SHOULDER_RAD, ELBOW_RAD, X_M, SPEED, RIM_SPEED = range(5)


@part
class Dragging(NamedTuple):
    """Coulomb friction pulls the body to the speed of a tip that grips, or to rest on its skid."""

    motion: Floats
    drawn: Floats
    arm: Arm
    wheel_radius_m: float
    period_s: float

    def place(self, angles: Angles) -> None:
        motion = self.motion
        motion[SHOULDER_RAD], motion[ELBOW_RAD] = angles
        motion[X_M] = motion[SPEED] = motion[RIM_SPEED] = 0.0

    def angles(self) -> Angles:
        return Angles(float(self.motion[SHOULDER_RAD]), float(self.motion[ELBOW_RAD]))

    def turn_to(self, angles: Angles) -> float:
        """Take one period to bring the joints there. Return how far the wheel rolled."""
        motion, drawn, period_s = self.motion, self.drawn, self.period_s
        start, end = self.arm.tip_m(self.angles()), self.arm.tip_m(angles)
        motion[SHOULDER_RAD], motion[ELBOW_RAD] = angles
        load, friction = SKID_LOAD, drawn[AT.skid_friction]
        if min(start[1], end[1]) < 0:
            load *= self.arm.shoulder_x_m / max(end[0], self.arm.shoulder_x_m)
            friction = drawn[AT.tip_friction]
        gripping_m_per_s = rolled_m(start, end, self.wheel_radius_m) / period_s
        fall_m_per_s = GRAVITY_M_PER_S2 * period_s
        motion[SPEED] += clamped(gripping_m_per_s - motion[SPEED], friction * load * fall_m_per_s)
        spin_up_m_per_s = drawn[AT.wheel_friction] * (1 - load) * fall_m_per_s / (PART_SHARE / 2)
        motion[RIM_SPEED] += clamped(motion[SPEED] - motion[RIM_SPEED], spin_up_m_per_s)
        motion[X_M] += motion[SPEED] * period_s
        # The encoder sits on the body, so it also counts the body's tilting about the axle.
        tilted_m = self.wheel_radius_m * (self.tilt_rad(end) - self.tilt_rad(start))
        return float(motion[RIM_SPEED] * period_s + tilted_m)

    def tilt_rad(self, tip: Tip) -> float:
        """Return how far a tip that presses on the floor raises the body's nose."""
        x_m, z_m = tip
        axle_m, span_m = self.wheel_radius_m, math.hypot(x_m, self.wheel_radius_m - z_m)
        return math.asin((axle_m - z_m) / span_m) - math.asin(axle_m / span_m) if z_m < 0 else 0.0


def dragging(body: Body, flaws: CrawlerFlaws) -> Dragging:
    motion = np.zeros(RIM_SPEED + 1)
    return Dragging(motion, flaws.draws.view, body.arm(), body.wheel_radius_m, flaws.line.period_s)


@part
class FlawedStumpy(NamedTuple):
    """Ramps and settles as a robot does, so travel that comes late counts for the next move."""

    grid: Grid
    poses_rad: Floats
    flaws: CrawlerFlaws
    body: Dragging
    latest: Ints
    last_travel_m: Floats
    per_tick_rad: float
    settle_ticks: int

    def reset(self) -> Reading:
        pose = int(self.flaws.draws.rng.random() * self.grid.poses())
        self.latest[POSE], self.latest[ACTION], self.last_travel_m[0] = pose, NO_MOVE, 0.0
        self.body.place(self.flaws.begin_trial(self.between(pose, pose, 0.0)))
        return self.read()

    def step(self, action: int) -> Reading:
        start, poses_rad, before_m = int(self.latest[POSE]), self.poses_rad, self.flaws.counted_m()
        end = self.grid.number(self.grid.after(self.grid.pose(start), action))
        gap_rad = math.hypot(
            poses_rad[end, 0] - poses_rad[start, 0], poses_rad[end, 1] - poses_rad[start, 1]
        )
        ramp_ticks = math.ceil(gap_rad / self.per_tick_rad)
        for tick in range(1, ramp_ticks + self.settle_ticks + 1):
            setpoint = self.between(start, end, tick / ramp_ticks if tick < ramp_ticks else 1.0)
            self.flaws.tally(self.body.turn_to(self.flaws.follow(setpoint)))
        self.last_travel_m[0] = self.flaws.counted_m() - before_m
        check_finite(self.last_travel_m[0])
        self.latest[POSE], self.latest[ACTION] = end, action
        return self.read()

    def read(self) -> Reading:
        pose = self.grid.pose(int(self.latest[POSE]))
        return Reading(pose, int(self.latest[ACTION]), float(self.last_travel_m[0]))

    def measures(self) -> tuple[float]:
        return (self.true_x_m(),)

    def true_x_m(self) -> float:
        return float(self.body.motion[X_M])

    def between(self, start: int, end: int, share: float) -> Angles:
        poses_rad = self.poses_rad
        return Angles(
            poses_rad[start, 0] + share * (poses_rad[end, 0] - poses_rad[start, 0]),
            poses_rad[start, 1] + share * (poses_rad[end, 1] - poses_rad[start, 1]),
        )


def flawed_stumpy(body: Body, ground: Ground, rng: np.random.Generator) -> FlawedStumpy:
    grid, flaws = body.grid(), crawler_flaws(body, ground, rng, TICK_S)
    return FlawedStumpy(
        grid=grid,
        poses_rad=constant([body.angles(grid.pose(number)) for number in range(grid.poses())]),
        flaws=flaws,
        body=dragging(body, flaws),
        latest=np.array([0, NO_MOVE], np.int64),
        last_travel_m=np.zeros(1),
        per_tick_rad=math.radians(body.servo_deg_per_s) * TICK_S,
        settle_ticks=math.ceil(body.settle_s / TICK_S),
    )
