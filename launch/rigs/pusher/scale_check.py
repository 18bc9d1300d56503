"""Tests `serial.counts_per_m`: a wall must come nearer by as much as the encoders count."""

import math
from typing import cast

import numpy as np

from trundle.launch.commands.workshop.examination import Examination
from trundle.launch.commands.workshop.findings import Finding, judged
from trundle.launch.rigs.pusher.ranging import TOLERANCE, WOBBLE_M, front_sonar, range_at_rest_m
from trundle.robot.pusher import Base, Body, PusherRobot

SUBJECT = "encoder scale"
HOP_M = 0.05  # As counted. It is short, because a wrong scale may make it several times as long.
MOST_HOPS, LEAST_HOPS = 8, 2
RUN_M = 0.4
KEEP_OFF_M = 0.4
LEAST_CLOSING_M = 0.05


def counts_per_m(exam: Examination) -> float | None:
    """Return the scale, if the launch file sets it. A bought robot's firmware knows its own."""
    return getattr(exam.serial, "counts_per_m", None) if exam.config.rig.body.encoders else None


def encoder_scale(exam: Examination, counts_per_m: float) -> Finding:
    samples = _approach(exam)
    if len(samples) > LEAST_HOPS:
        counted_m, ranges_m = np.transpose(samples)
        line = np.polyfit(counted_m, ranges_m, 1)
        steady = np.abs(np.polyval(line, counted_m) - ranges_m).max() < WOBBLE_M
        if steady and ranges_m[0] - ranges_m[-1] > LEAST_CLOSING_M:
            ratio = float(-line[0])
            return judged(
                SUBJECT,
                abs(ratio - 1) <= TOLERANCE,
                f"the wall came nearer by {ratio:.0%} of what was counted",
                f"If it faced the wall, serial.counts_per_m is about {counts_per_m / ratio:.0f}. "
                "Work it out again from the data sheet and the wheel's size.",
            )
    remedy = "Stand the robot facing a bare wall, about a metre away."
    return Finding(SUBJECT, None, "no wall came steadily nearer", remedy)


def _approach(exam: Examination) -> list[tuple[float, float]]:
    """Hop towards what is ahead. Return the counted travel and the range at each rest."""
    base: Base = exam.connection.device
    sonar = front_sonar(exam.config.rig.body)
    samples: list[tuple[float, float]] = []
    while True:
        range_m = sorted(range_at_rest_m(exam, sonar) for _ in range(3))[1]  # An echo may be lost.
        if not math.isfinite(range_m) or base.echoes().bumper:
            return samples
        samples.append((base.odometry().travel_m, range_m))
        _, first_range_m = samples[0]
        if len(samples) > MOST_HOPS or range_m < max(KEEP_OFF_M, first_range_m - RUN_M):
            return samples
        _hop(exam)


def _hop(exam: Examination) -> None:
    body: Body = exam.config.rig.body
    robot = cast(PusherRobot, exam.connection.robot)
    speed_m_per_s = body.speed_m_per_s / 3
    robot.arm()
    for _ in range(math.ceil(HOP_M / speed_m_per_s / exam.connection.device.period_s)):
        robot.drive(speed_m_per_s, 0.0)
    robot.disarm()
