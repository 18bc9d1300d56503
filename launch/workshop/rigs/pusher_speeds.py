"""Measures how fast a pusher without encoders really drives and turns, from its ranges."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from trundle.launch.workshop.findings import Examination, Finding
from trundle.robot.arrays import Floats
from trundle.robot.errors import RobotFault
from trundle.robot.pusher import Base, Body, Move
from trundle.robot.pusher.robot import SWEEP_TIMEOUT_S

TOLERANCE = 0.1
RUN_M = 0.6
KEEP_OFF_M = 0.15
SETTLE_S = 0.15
SEARCH_DEG = 450
NUDGE_DEG = 8
NUDGES_ASIDE = 3
SPIN_TURNS = 2.0
TURN_RATIOS = (0.6, 1.7)  # The least and the most that a spin of that length can show.


def speeds(exam: Examination) -> Iterator[Finding]:
    robot = exam.connection.robot
    robot.arm()
    turn_ratio = _turn_ratio(exam)
    speed_ratio = _speed_ratio(exam, turn_ratio)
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

    spin(-SPIN_TURNS / 2)  # To spare the cable. The search for a wall unwinds the other half.
    views_m = spin(SPIN_TURNS)
    lags = range(*(round(ticks_per_turn / ratio) for ratio in reversed(TURN_RATIOS)))
    mismatches_m = np.array([np.abs(views_m[lag:] - views_m[:-lag]).mean() for lag in lags])
    if not mismatches_m.min() < np.median(mismatches_m) / 2:
        raise RobotFault(
            "the view did not come round as the robot spun. Stand it nearer to a wall, keep "
            "still beside it, and see that its wheels grip."
        )
    return ticks_per_turn / lags[int(mismatches_m.argmin())]


def _speed_ratio(exam: Examination, turn_ratio: float) -> float:
    """Face a wall and step towards it."""
    body: Body = exam.config.rig.body
    sonar = min(range(len(body.sonars)), key=lambda n: abs(body.sonars[n].angle_deg))
    room_m = KEEP_OFF_M + 2 * body.step_m  # For one more step, even at twice the speed.
    ranges_m = [_face_a_wall(exam, sonar, turn_ratio, room_m + 2 * body.step_m)]
    commanded_m = 0.0
    while commanded_m < RUN_M and ranges_m[-1] > room_m:
        reading = exam.connection.robot.step(Move.FORWARD)
        if reading.bump:
            raise RobotFault("the robot hit something on its way to the wall. Clear its way.")
        commanded_m += reading.travel_m
        ranges_m.append(reading.ranges_m[body.slots.index(sonar)])
    closings_m = [before_m - after_m for before_m, after_m in pairwise(ranges_m)]
    if not (closings_m and 0 < max(closings_m) < 1.3 * min(closings_m)):
        raise RobotFault(
            "the wall did not come steadily nearer. Check that both motors turn forward, and "
            "that nothing else is in the sonar's view."
        )
    along_m = commanded_m * math.cos(math.radians(body.sonars[sonar].angle_deg))
    return sum(closings_m) / along_m


def _face_a_wall(exam: Examination, sonar: int, turn_ratio: float, least_m: float) -> float:
    """Turn by nudges until a sonar is square to a wall, and return its range."""
    body: Body = exam.config.rig.body
    base: Base = exam.connection.device
    robot: Any = exam.connection.robot
    ramp_s = body.turn_deg_per_s / body.turn_deg_per_s2
    nudge_s = NUDGE_DEG / turn_ratio / body.turn_deg_per_s + ramp_s / 2

    def nudge(sign: int) -> float:
        for _ in range(max(1, int(nudge_s / base.period_s))):
            robot.drive(0.0, sign * math.radians(body.turn_deg_per_s))
        exam.idle(SETTLE_S)
        at_rest_s = base.odometry().time_s
        exam.idle(SWEEP_TIMEOUT_S, until=lambda: base.echoes().oldest_s >= at_rest_s)
        return base.echoes().ranges_m[sonar]

    ranges_m = deque([math.inf] * (2 * NUDGES_ASIDE + 1), 2 * NUDGES_ASIDE + 1)
    for _ in range(round(SEARCH_DEG / NUDGE_DEG)):
        ranges_m.append(nudge(-1))
        if min(ranges_m) >= least_m and _is_square_to_a_wall(ranges_m):
            return [nudge(1) for _ in range(NUDGES_ASIDE)][-1]
    raise RobotFault(
        f"no flat wall is in view beyond {least_m:.1f} m. Stand the robot about a metre from one."
    )


def _is_square_to_a_wall(ranges_m: Sequence[float]) -> bool:
    """A wall is nearest in the middle of a fan of ranges, and a little further at either end."""
    middle_m, ends_m = ranges_m[NUDGES_ASIDE], (ranges_m[0], ranges_m[-1])
    gentle = middle_m <= 1.02 * min(ranges_m) and max(ranges_m) < 1.2 * middle_m
    return gentle and middle_m < min(ends_m) and max(ends_m) < 1.08 * min(ends_m)
