"""Stumpy's fast models as a device, so that emulators work where PyBullet is not installed."""

import numpy as np

from trundle.robot.stumpy import Angles, Body, Sample
from trundle.sim.fast.stumpy.dragging import X_M, dragging
from trundle.sim.fast.stumpy.kinematic import rolled_m
from trundle.sim.stumpy.crawler import SimulatedCrawler
from trundle.sim.stumpy.ground import Ground


class PlanarCrawler(SimulatedCrawler):
    """Like the fast model, it moves by geometry alone unless its world has flaws."""

    def __init__(
        self, body: Body, ground: Ground, rng: np.random.Generator, period_s: float
    ) -> None:
        super().__init__(body, ground, rng, period_s)
        self._dragging = dragging(body, self.flaws)
        self.set_down()

    def true_x_m(self) -> float:
        return float(self._dragging.motion[X_M]) if self._flawed else self._sample.travel_m

    def _true_sample(self) -> Sample:
        return self._sample

    def _turn_to(self, angles: Angles, now: Angles) -> None:
        (time_s, _, travel_m), body = self._sample, self._body
        if self._flawed:
            travel_m += self._dragging.turn_to(angles)
        else:
            travel_m += rolled_m(body.tip_m(now), body.tip_m(angles), body.wheel_radius_m)
        self._sample: Sample = Sample(time_s + self.period_s, angles, travel_m)

    def _place(self, angles: Angles) -> None:
        self._dragging.place(angles)
        self._sample = Sample(0.0, angles, 0.0)
