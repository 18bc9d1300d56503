"""How a real sonar falls short of a perfect ray, in the same way in every simulator."""

import math
from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Floats
from trundle.robot.kernel import part
from trundle.robot.pusher import Body
from trundle.robot.pusher.reading import SONARS
from trundle.sim.flaws.draws import Draws
from trundle.sim.flaws.transducers import noise
from trundle.sim.pusher.room import AT


@part
class EchoFlaws(NamedTuple):
    """The errors of a sweep are drawn once, so reading it twice gives the same ranges."""

    errors_m: Floats  # For each sonar. Infinite for a dropout.
    drawn: Floats
    rng: np.random.Generator
    min_m: float

    def draw(self) -> None:
        drawn = self.drawn
        if drawn[AT.sonar_noise_m] or drawn[AT.sonar_offset_m] or drawn[AT.sonar_dropout_share]:
            for sonar in range(SONARS):
                self.draw_for(sonar)

    def draw_for(self, sonar: int) -> None:
        noise_m, offset_m = self.drawn[AT.sonar_noise_m], self.drawn[AT.sonar_offset_m]
        dropout_share = self.drawn[AT.sonar_dropout_share]
        lost = dropout_share > 0 and self.rng.random() < dropout_share
        self.errors_m[sonar] = math.inf if lost else offset_m + noise(noise_m, self.rng)

    def range_m(self, sonar: int, distance_m: float, max_m: float) -> float:
        """Return what a sonar reads, if the nearest surface that echoes is at this distance."""
        range_m = distance_m + self.errors_m[sonar]
        if range_m > max_m or distance_m < self.drawn[AT.sonar_blind_m]:
            return math.inf
        return float(range_m) if range_m > self.min_m else self.min_m

    def least_facing(self) -> float:
        """Return the least size of a ray's direction times the normal of a surface that echoes."""
        glancing_deg = self.drawn[AT.sonar_glancing_deg]
        return math.sin(math.radians(glancing_deg)) if glancing_deg else 0.0


def echo_flaws(body: Body, draws: Draws) -> EchoFlaws:
    return EchoFlaws(np.zeros(SONARS), draws.view, draws.rng, body.sonar_min_m)
