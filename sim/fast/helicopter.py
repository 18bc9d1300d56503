"""The XCell Tempest near hover, as in the Reinforcement Learning Competition's hovering task."""

import math
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from trundle.robot.arrays import Floats, Ints
from trundle.robot.helicopter.geometry import Vector, plus, to_body, to_world, turned
from trundle.robot.helicopter.pattern import PATTERNS, Pattern
from trundle.robot.helicopter.reading import (
    GRAVITY_M_PER_S2,
    PERIOD_S,
    POSITION,
    Motion,
    Reading,
    Sticks,
    has_crashed,
    length_of,
    within_travel,
)
from trundle.robot.kernel import large_kernel, part
from trundle.robot.settings import Settings

SUBSTEPS = 10
GUST_MEMORY = 0.8
GUST_SIZES = (0.1941, 0.2975, 0.6058, 0.1508, 0.2492, 0.0734)  # On u, v, w, p, q and r.


class Sky(Settings):
    pattern: Literal["hover", "inverted", "circle"] = "hover"
    """What to fly. The circle is nose-in, 5 m in radius, at 2 m/s."""
    wind_m_per_s: float = Field(0, ge=0, le=5)
    """The speed of a steady wind. The model's own gusts blow with or without it."""
    wind_from_deg: float = Field(90, ge=-360, le=360)
    """Where the wind comes from, clockwise from north. A hovering helicopter faces north."""
    gusts: float = Field(1, ge=0, le=5)
    """The size of the random accelerations, as a multiple of the published one."""


@large_kernel
def after(motion: Motion, sticks: Sticks, headwind: Vector, gusts: Floats, dt: float) -> Motion:
    """Take one explicit Euler step. `headwind` points to where the wind comes from."""
    position, velocity, rates, attitude = motion
    aileron, elevator, rudder, collective = sticks
    u, v, w = to_body(attitude, velocity)
    wind_u, wind_v, _ = to_body(attitude, headwind)
    p, q, r = rates
    push = (
        -0.18 * (u + wind_u) + gusts[0],
        -0.43 * (v + wind_v) - 0.54 + gusts[1],  # The tail rotor pushes sideways.
        -0.49 * w - 42.15 * collective + gusts[2],
    )
    twist = (
        -12.78 * p + 33.04 * aileron + gusts[3],
        -10.12 * q - 33.32 * elevator + gusts[4],
        -8.16 * r + 70.54 * rudder + gusts[5],
    )
    return Motion(
        plus(position, dt, velocity),
        plus(velocity, dt, plus(to_world(attitude, push), 1.0, GRAVITY_M_PER_S2)),
        plus(rates, dt, twist),
        turned(attitude, rates, dt),
    )


@part
class HelicopterModel(NamedTuple):
    """Each flight begins exactly on the pattern, which for a hover is at rest."""

    latest: Floats  # A `Motion`, and then the `Sticks` that led to it.
    gusts: Floats
    steps: Ints
    summed_error_m: Floats
    pattern: Pattern
    headwind_m_per_s: Vector
    gust_scale: float
    rng: np.random.Generator

    def reset(self) -> Reading:
        for axis in range(len(GUST_SIZES)):
            self.gusts[axis] = 0.0
        self.steps[0], self.summed_error_m[0] = 0, 0.0
        self.place(self.pattern.target(0), (0.0, 0.0, 0.0, 0.0))
        return self.read()

    def step(self, action: Sticks) -> Reading:
        sticks = within_travel(action[0], action[1], action[2], action[3])
        for axis in range(len(GUST_SIZES)):
            fresh = 2 * self.gust_scale * GUST_SIZES[axis] * self.rng.standard_normal()
            self.gusts[axis] = GUST_MEMORY * self.gusts[axis] + (1 - GUST_MEMORY) * fresh
        motion = self.motion()
        for _ in range(SUBSTEPS):
            motion = after(motion, sticks, self.headwind_m_per_s, self.gusts, PERIOD_S / SUBSTEPS)
        self.place(motion, sticks)
        self.steps[0] += 1
        reading = self.read()
        self.summed_error_m[0] += length_of(reading.errors, POSITION)
        return reading

    def read(self) -> Reading:
        motion, steps, n = self.motion(), int(self.steps[0]), self.latest
        errors = self.pattern.errors(motion, steps)
        return Reading(errors, motion, steps, has_crashed(errors), (n[13], n[14], n[15], n[16]))

    def measures(self) -> tuple[float, float]:
        return self.summed_error_m[0], 1.0 if self.read().crashed else 0.0

    def motion(self) -> Motion:
        n = self.latest
        return Motion(
            (n[0], n[1], n[2]), (n[3], n[4], n[5]), (n[6], n[7], n[8]), (n[9], n[10], n[11], n[12])
        )

    def place(self, motion: Motion, sticks: Sticks) -> None:
        position, velocity, rates, attitude = motion
        for place, number in enumerate(position + velocity + rates + attitude + sticks):
            self.latest[place] = number


def helicopter_model(sky: Sky, rng: np.random.Generator) -> HelicopterModel:
    from_rad, speed = math.radians(sky.wind_from_deg), sky.wind_m_per_s
    return HelicopterModel(
        latest=np.zeros(17),
        gusts=np.zeros(len(GUST_SIZES)),
        steps=np.zeros(1, np.int64),
        summed_error_m=np.zeros(1),
        pattern=PATTERNS[sky.pattern],
        headwind_m_per_s=(speed * math.cos(from_rad), speed * math.sin(from_rad), 0.0),
        gust_scale=sky.gusts,
        rng=rng,
    )
