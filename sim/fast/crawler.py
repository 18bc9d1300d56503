"""Stumpy's geometry as a device, so that emulators work where PyBullet is not installed."""

import numpy as np

from trundle.robot.stumpy import Angles, Body, Crawler, Sample
from trundle.sim.fast.stumpy import rolled_m


class KinematicCrawler(Crawler):
    """Starts in a random pose. Its servos are perfect, and its tip never slips."""

    def __init__(self, body: Body, rng: np.random.Generator, period_s: float) -> None:
        self.period_s = period_s
        self._body = body
        self._enabled = False
        grid = body.grid()
        self._sample = Sample(0.0, body.angles(grid.pose(int(rng.integers(grid.poses())))), 0.0)

    def drive(self, angles: Angles) -> None:
        time_s, before, travel_m = self._sample
        after, body = angles if self._enabled else before, self._body
        travel_m += rolled_m(body.tip_m(before), body.tip_m(after), body.wheel_radius_m)
        self._sample = Sample(time_s + self.period_s, after, travel_m)

    def sample(self) -> Sample:
        return self._sample

    def enable(self) -> None:
        self._enabled = True

    def disable(self) -> None:
        self._enabled = False

    def true_x_m(self) -> float:
        return self._sample.travel_m
