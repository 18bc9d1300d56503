"""How a real sonar falls short of a perfect ray, in the same way in every simulator."""

import math
from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Floats
from trundle.robot.kernel import part
from trundle.robot.pusher.reading import SONARS
from trundle.sim.room import Room


@part
class Flaws(NamedTuple):
    """The errors of a sweep are drawn once, so reading it twice gives the same ranges."""

    errors_m: Floats  # For each sonar. Infinite for a dropout.
    rng: np.random.Generator
    noise_m: float
    dropout_share: float
    least_facing: float  # The sine of the shallowest angle at which a surface still echoes.

    def draw(self) -> None:
        if self.noise_m or self.dropout_share:
            for sonar in range(SONARS):
                # Uniform, with this standard deviation.
                error_m = math.sqrt(12) * self.noise_m * (self.rng.random() - 0.5)
                self.errors_m[sonar] = (
                    math.inf if self.rng.random() < self.dropout_share else error_m
                )

    def echoes(self, ray_x: float, ray_y: float, normal_x: float, normal_y: float) -> bool:
        return abs(ray_x * normal_x + ray_y * normal_y) >= self.least_facing


def flaws(room: Room, rng: np.random.Generator) -> Flaws:
    least_facing = math.sin(math.radians(room.sonar_glancing_deg))
    return Flaws(np.zeros(SONARS), rng, room.sonar_noise_m, room.sonar_dropout_share, least_facing)
