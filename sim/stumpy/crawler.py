"""Stumpy's servos and encoder, between its setpoints and any simulator's arm and wheel."""

import math
from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Floats
from trundle.robot.controls import clamped
from trundle.robot.kernel import part
from trundle.robot.stumpy import Angles, Body, Crawler, Sample
from trundle.sim.flaws.delay import Line, line
from trundle.sim.flaws.draws import Draws, draws
from trundle.sim.flaws.transducers import in_steps, noise
from trundle.sim.stumpy.ground import AT, Ground

TICK_S = 0.02  # Of a simulated crawler that is not behind an emulator.
ROLLED_M, ERROR_M = range(2)


@part
class CrawlerFlaws(NamedTuple):
    """One tick is `follow`, the simulator's motion, then `tally`."""

    draws: Draws
    line: Line
    aims_rad: Floats  # Where each servo has got to.
    encoder: Floats
    middles: Angles

    def begin_trial(self, setpoint: Angles) -> Angles:
        """Return the angles at which the servos hold a setpoint."""
        self.draws.draw()
        self.line.hold(setpoint.shoulder_rad, setpoint.elbow_rad)
        for joint in range(2):
            self.aims_rad[joint] = self.geared(joint, setpoint[joint])
        return self.aims()

    def follow(self, setpoint: Angles) -> Angles:
        """Send a setpoint. Return the angles that the servos reach in this tick."""
        drawn, aims_rad = self.draws.drawn, self.aims_rad
        self.line.send(
            setpoint.shoulder_rad, setpoint.elbow_rad, drawn[AT.delay_s], drawn[AT.jitter_s]
        )
        for joint, arrived_rad in enumerate(self.line.mean()):
            goal_rad = self.geared(joint, arrived_rad)
            short_rad = clamped(goal_rad - aims_rad[joint], math.radians(drawn[AT.dead_band_deg]))
            aims_rad[joint] = goal_rad - short_rad
        return self.aims()

    def tally(self, rolled_m: float) -> None:
        drawn = self.draws.drawn
        self.encoder[ROLLED_M] += (1 - drawn[AT.wheel_slip]) * rolled_m
        self.encoder[ERROR_M] = noise(drawn[AT.encoder_noise_m], self.draws.rng)

    def counted_m(self) -> float:
        sensed_m = self.encoder[ROLLED_M] + self.encoder[ERROR_M]
        return in_steps(sensed_m, self.draws.drawn[AT.encoder_step_m])

    def geared(self, joint: int, angle_rad: float) -> float:
        excess = self.draws.drawn[AT.motor_gain] - 1
        return float(angle_rad + excess * (angle_rad - self.middles[joint]))

    def aims(self) -> Angles:
        return Angles(float(self.aims_rad[0]), float(self.aims_rad[1]))


def crawler_flaws(
    body: Body, ground: Ground, rng: np.random.Generator, period_s: float
) -> CrawlerFlaws:
    middles = (math.radians(deg[0] + deg[-1]) / 2 for deg in (body.shoulder_deg, body.elbow_deg))
    return CrawlerFlaws(
        draws(AT, ground, body, rng),
        line(ground, period_s, rng),
        np.zeros(2),
        np.zeros(2),
        Angles(*middles),
    )


class SimulatedCrawler(Crawler):
    """Unpowered, its servos are held by their gears. Flawed ones, like real ones, are not read."""

    def __init__(
        self, body: Body, ground: Ground, rng: np.random.Generator, period_s: float
    ) -> None:
        self.period_s = period_s
        self.flaws = crawler_flaws(body, ground, rng, period_s)
        self._flawed = ground != Ground()
        self._body, self._rng = body, rng
        self._enabled = False

    def drive(self, angles: Angles) -> None:
        before = self._true_sample()
        if self._enabled:
            self._setpoint = angles
            angles = self.flaws.follow(angles) if self._flawed else angles
        self._turn_to(angles if self._enabled else before.angles, before.angles)
        if self._flawed:
            self.flaws.tally(self._true_sample().travel_m - before.travel_m)

    def sample(self) -> Sample:
        true = self._true_sample()
        return Sample(true.time_s, self._setpoint, self.flaws.counted_m()) if self._flawed else true

    def enable(self) -> None:
        self._enabled = True

    def disable(self) -> None:
        self._enabled = False

    def set_down(self) -> None:
        """Begin a trial, at rest in a random pose."""
        grid = self._body.grid()
        self._setpoint = self._body.angles(grid.pose(int(self._rng.integers(grid.poses()))))
        self._place(self.flaws.begin_trial(self._setpoint))

    def redraw(self) -> None:
        """Draw the next trial's flaws, and move nothing."""
        self.flaws.draws.draw()

    @abstractmethod
    def true_x_m(self) -> float:
        """Return where the axle really is."""

    @abstractmethod
    def _true_sample(self) -> Sample: ...

    @abstractmethod
    def _turn_to(self, angles: Angles, now: Angles) -> None:
        """Take one period to bring the joints there from where they are now."""

    @abstractmethod
    def _place(self, angles: Angles) -> None: ...
