"""Measures how fast a pusher without encoders really drives and turns, from its ranges."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from trundle.launch.workshop.findings import Examination, Finding
from trundle.robot.arrays import Floats
from trundle.robot.errors import RobotFault
from trundle.robot.pusher import Base, Body, Move

TOLERANCE = 0.1
RUN_M = 0.4
KEEP_OFF_M = 0.15
SEARCH_TURNS = 24
SPIN_TURNS = 2.0
TURN_RATIOS = (0.6, 1.7)  # The least and the most that a spin of that length can show.


def speeds(exam: Examination) -> Iterator[Finding]:
    robot = exam.connection.robot
    robot.arm()
    turn_ratio = _turn_ratio(exam)
    speed_ratio = _speed_ratio(exam)
    robot.disarm()
    yield _finding(exam, "speed", speed_ratio, "full_speed_m_per_s", speed_ratio)
    # Faster wheels turn the robot faster too. What is left over is the track's doing.
    yield _finding(exam, "turn rate", turn_ratio, "track_m", speed_ratio / turn_ratio)


def _finding(exam: Examination, subject: str, ratio: float, key: str, factor: float) -> Finding:
    ok, detail = abs(ratio - 1) <= TOLERANCE, f"{ratio:.0%} of what was commanded"
    if (value := getattr(exam.serial, key, None)) is None:
        return Finding(subject, ok, detail, "" if ok else "Scale it in the robot's firmware.")
    return Finding(subject, ok, detail, f"Set serial.{key} = {value * factor:.3g}.")


def _turn_ratio(exam: Examination) -> float:
    """Spin, and time how long the view takes to come round."""
    base: Base = exam.connection.device
    body: Body = exam.config.rig.body
    rate_rad_per_s = math.radians(body.turn_deg_per_s)
    ticks_per_turn = math.tau / rate_rad_per_s / base.period_s

    def spin(turns: float) -> Floats:
        robot: Any = exam.connection.robot
        views = []
        for _ in range(round(abs(turns) * ticks_per_turn)):
            robot.drive(0.0, math.copysign(rate_rad_per_s, turns))
            views.append(base.echoes().ranges_m)
        exam.idle(0.5)
        return np.minimum(views, body.sonar_max_m)

    spin(-SPIN_TURNS / 2)  # There and back, to spare the cable.
    views_m = spin(SPIN_TURNS)
    spin(-SPIN_TURNS / 2)
    lags = range(*(round(ticks_per_turn / ratio) for ratio in reversed(TURN_RATIOS)))
    mismatches_m = np.array([np.abs(views_m[lag:] - views_m[:-lag]).mean() for lag in lags])
    if not mismatches_m.min() < np.median(mismatches_m) / 2:
        raise RobotFault(
            "the view did not come round as the robot spun. Stand it nearer to a wall, keep "
            "still beside it, and see that its wheels grip."
        )
    return ticks_per_turn / lags[int(mismatches_m.argmin())]


def _speed_ratio(exam: Examination) -> float:
    """Face a wall and step towards it."""
    body: Body = exam.config.rig.body
    robot = exam.connection.robot
    sonar = min(range(len(body.sonars)), key=lambda n: abs(body.sonars[n].angle_deg))
    slot, steps = body.slots.index(sonar), math.ceil(RUN_M / body.step_m / 2)
    start_m = _face_a_wall(exam, slot, 2 * steps * body.step_m + KEEP_OFF_M)
    readings = [robot.step(Move.FORWARD) for _ in range(steps)]
    commanded_m = sum(reading.travel_m for reading in readings)
    closing_m = commanded_m * math.cos(math.radians(body.sonars[sonar].angle_deg))
    ratio: float = (start_m - readings[-1].ranges_m[slot]) / closing_m
    if not ratio > 0.2 or any(reading.bump for reading in readings):
        raise RobotFault(
            "the wall came no nearer, or the robot hit something. Clear its way, and check that "
            "both motors turn forward."
        )
    return ratio


def _face_a_wall(exam: Examination, slot: int, least_m: float) -> float:
    """Turn until a sonar is square to a wall, where its range is at a gentle minimum."""
    robot = exam.connection.robot
    before_m = here_m = math.inf
    for _ in range(SEARCH_TURNS):
        after_m = robot.step(Move.LEFT_22).ranges_m[slot]
        sides_m = (before_m, after_m)
        if least_m <= here_m <= min(sides_m) and max(sides_m) < 1.2 * here_m:
            range_m: float = robot.step(Move.RIGHT_22).ranges_m[slot]
            return range_m
        before_m, here_m = here_m, after_m
    raise RobotFault(
        f"no flat wall is in view beyond {least_m:.1f} m. Stand the robot about a metre from one."
    )
