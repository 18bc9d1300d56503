"""Stumpy above any device: moves in, readings out."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from trundle.robot.clock import Clock
from trundle.robot.errors import RobotFault
from trundle.robot.interface import checked_action
from trundle.robot.paced import PacedRobot
from trundle.robot.stumpy.body import Body
from trundle.robot.stumpy.crawler import Angles, Crawler, Sample
from trundle.robot.stumpy.reading import NO_MOVE, Move, Reading, check_finite

SAMPLE_TIMEOUT_S = 0.5


class StumpyRobot(PacedRobot[Reading]):
    """Ramps the servos to each pose, then waits for a sample taken once the body has settled.

    Only a simulator can give `set_down`, which poses it afresh for each trial, and `true_x_m`.
    Without them a run is one unbroken crawl, measured by the encoder.
    """

    def __init__(
        self,
        device: Crawler,
        body: Body,
        clock: Clock,
        true_x_m: Callable[[], float] | None = None,
        set_down: Callable[[], None] | None = None,
    ) -> None:
        super().__init__(device, clock, device.period_s)
        self._crawler = device
        self._body = body
        self._set_down = set_down
        self._sensed = self._sample()  # Behind the latest reading.
        self._setpoint = self._sensed.angles
        self._x_m = true_x_m or (lambda: self._sensed.travel_m)
        self._start_x_m = self._x_m()
        self._reading = self._sense(NO_MOVE, self._sensed)

    def read(self) -> Reading:
        return self._reading

    def measures(self) -> tuple[float]:
        return (self._x_m() - self._start_x_m,)

    def _reset(self) -> Reading:
        if self._set_down:
            self._set_down()
            self._setpoint = self._sample().angles
            self._pacer.restart()
        self._sensed = self._sample()  # What rolled before now is no move's doing.
        self._start_x_m = self._x_m()
        return self._sense(NO_MOVE, self._sensed)

    def _step(self, action: Any) -> Reading:
        move = checked_action(action, len(Move))
        self._ramp_to(self._body.angles(self._body.grid().after(self._reading.pose, move)))
        return self._sense(move, self._settled())

    def _ramp_to(self, target: Angles) -> None:
        """Lead the servos there, since at their own top speed they would jerk the tip loose."""
        per_tick_rad = math.radians(self._body.servo_deg_per_s) * self._crawler.period_s
        ticks = math.ceil(math.dist(self._setpoint, target) / per_tick_rad)
        for setpoint in np.linspace(self._setpoint, target, ticks + 1)[1:].tolist():
            self._setpoint = Angles(*setpoint)
            self._tick()

    def _settled(self) -> Sample:
        settled_s = self._sample().time_s + self._body.settle_s
        patience_s = self._body.settle_s + SAMPLE_TIMEOUT_S
        for _ in range(math.ceil(patience_s / self._crawler.period_s)):
            sample = self._tick()
            if sample.time_s >= settled_s:
                return sample
        raise RobotFault(
            f"the encoder has not reported for {SAMPLE_TIMEOUT_S:g} s. Check its cable and power."
        )

    def _sense(self, move: int, sample: Sample) -> Reading:
        travel_m, self._sensed = sample.travel_m - self._sensed.travel_m, sample
        self._reading = Reading(self._body.nearest_pose(sample.angles), move, travel_m)
        return self._reading

    def _tick(self) -> Sample:
        self._check_tick()
        self._crawler.drive(self._setpoint)
        self._pacer.wait()
        return self._sample()

    def _sample(self) -> Sample:
        sample = self._crawler.sample()
        for value in (*sample.angles, sample.travel_m):
            check_finite(value)
        return sample

    def _idle(self) -> None:
        self._pacer.restart()
        self._tick()

    def _enable(self) -> None:
        self._setpoint = self._sample().angles  # The arm may have been moved while it was limp.
        self._crawler.enable()
        self._pacer.restart()
