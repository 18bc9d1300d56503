"""Measures how fast a pusher without encoders really drives and turns, from its ranges."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import cast

import numpy as np

from trundle.launch.commands.workshop.examination import Examination
from trundle.launch.commands.workshop.findings import Finding
from trundle.launch.rigs.pusher.ranging import TOLERANCE, WOBBLE_M, front_sonar, range_at_rest_m
from trundle.robot.arrays import Floats
from trundle.robot.errors import RobotFault
from trundle.robot.pusher import Base, Body, Move, PusherRobot

RUN_M = 0.6
KEEP_OFF_M = 0.15
SEARCH_DEG = 450
NUDGE_DEG = 8
NUDGES_ASIDE = 3
SPIN_TURNS = 2.0
TURN_RATIOS = (0.6, 1.7)  # The least and the most that a spin of that length can show.
MOST_TRACK_FACTOR = 1.6  # Beyond it, the spin has probably taken two turns for one.
START_DUTY = "If a wheel hums or crawls at low speed, raise serial.start_duty first."


class _Unmeasured(RobotFault):
    """The robot and its link are sound, but its ranges gave no measurement."""


def speeds(exam: Examination) -> Iterator[Finding]:
    robot = exam.connection.robot
    robot.arm()
    turn_ratio = None
    try:
        turn_ratio = _turn_ratio(exam)
        speed_ratio = _speed_ratio(exam, turn_ratio)
    except _Unmeasured as failure:
        robot.disarm()
        yield from _unmeasured(exam, str(failure), turn_ratio)
        return
    robot.disarm()
    yield _finding(exam, "speed", speed_ratio, "full_speed_m_per_s", speed_ratio)
    # Faster wheels turn the robot faster too. What is left over is the track's doing.
    track_factor = speed_ratio / turn_ratio
    if track_factor < MOST_TRACK_FACTOR:
        yield _finding(exam, "turn rate", turn_ratio, "track_m", track_factor)
    else:
        remedy = "Measure serial.track_m with a ruler, and check again away from the room's middle."
        yield Finding("turn rate", False, f"{turn_ratio:.0%}, which does not fit the speed", remedy)


def _unmeasured(exam: Examination, failure: str, turn_ratio: float | None) -> Iterator[Finding]:
    """Say what can still be said. Settings that are far off spoil their own measurement."""
    cause, _, remedy = failure.partition(". ")
    full_m_per_s = getattr(exam.serial, "full_speed_m_per_s", None)
    if full_m_per_s is None:
        advice = ""
    elif turn_ratio is None or abs(turn_ratio - 1) <= TOLERANCE:
        advice = (
            " If that does not help, serial.full_speed_m_per_s may be far off: raise it for a "
            f"robot that is too fast, or lower it for a slow one. {START_DUTY}"
        )
    else:
        advice = (
            " If that is so already, take a guess from the turn rate: set "
            f"serial.full_speed_m_per_s = {full_m_per_s * turn_ratio:.3g}, and check again. "
            f"{START_DUTY}"
        )
    yield Finding("speed", False, cause, remedy + advice)
    if turn_ratio is None:
        least, most = TURN_RATIOS
        detail = f"not measured; a spin can show {least:.0%} to {most:.0%} of what was commanded"
        yield Finding("turn rate", None, detail)
    else:
        yield Finding("turn rate", *_verdict(turn_ratio))


def _verdict(ratio: float) -> tuple[bool, str]:
    return abs(ratio - 1) <= TOLERANCE, f"{ratio:.0%} of what was commanded"


def _finding(exam: Examination, subject: str, ratio: float, key: str, factor: float) -> Finding:
    ok, detail = _verdict(ratio)
    if (value := getattr(exam.serial, key, None)) is None:
        return Finding(subject, ok, detail, "" if ok else "Scale it in the robot's firmware.")
    remedy = f"Set serial.{key} = {value * factor:.3g}."
    return Finding(subject, ok, detail, remedy if ok or ratio > 1 else f"{remedy} {START_DUTY}")


def _turn_ratio(exam: Examination) -> float:
    """Spin, and time how long the view takes to come round."""
    base: Base = exam.connection.device
    body: Body = exam.config.rig.body
    rate_rad_per_s = math.radians(body.turn_deg_per_s)
    ticks_per_turn = math.tau / rate_rad_per_s / base.period_s

    def spin(turns: float) -> Floats:
        robot = cast(PusherRobot, exam.connection.robot)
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
        raise _Unmeasured(
            "the view did not come round as the robot spun. Stand it nearer to a wall, keep "
            "still beside it, and see that its wheels grip."
        )
    return ticks_per_turn / _period(lags, mismatches_m)


def _period(lags: range, mismatches_m: Floats) -> int:
    """Return the lag of one turn. A fast robot fits two in, and those can match better still."""
    best = lags[int(mismatches_m.argmin())]
    near_half = np.abs(np.array(lags) - best / 2) <= 1
    halves_m = np.where(near_half, mismatches_m, np.inf)
    return lags[int(halves_m.argmin())] if halves_m.min() < np.median(mismatches_m) / 2 else best


def _speed_ratio(exam: Examination, turn_ratio: float) -> float:
    """Face a wall and step towards it."""
    body: Body = exam.config.rig.body
    sonar = front_sonar(body)
    room_m = KEEP_OFF_M + 2 * body.step_m  # For one more step, even at twice the speed.
    ranges_m = [_face_a_wall(exam, sonar, turn_ratio, room_m + 2 * body.step_m)]
    commanded_m = 0.0
    while commanded_m < RUN_M and ranges_m[-1] > room_m:
        reading = exam.connection.robot.step(Move.FORWARD)
        if reading.bump:
            raise _Unmeasured("the robot hit something on its way to the wall. Clear its way.")
        commanded_m += reading.travel_m
        ranges_m.append(reading.ranges_m[body.slots.index(sonar)])
    closings_m = [before_m - after_m for before_m, after_m in pairwise(ranges_m)]
    if not (closings_m and 0 < max(closings_m) < 1.3 * min(closings_m) + WOBBLE_M):
        raise _Unmeasured(
            "the wall did not come steadily nearer. Check that both motors turn forward, and "
            "that nothing else is in the sonar's view."
        )
    along_m = commanded_m * math.cos(math.radians(body.sonars[sonar].angle_deg))
    return sum(closings_m) / along_m


def _face_a_wall(exam: Examination, sonar: int, turn_ratio: float, least_m: float) -> float:
    """Turn by nudges until a sonar is square to a wall, and return its range."""
    body: Body = exam.config.rig.body
    base: Base = exam.connection.device
    robot = cast(PusherRobot, exam.connection.robot)
    ramp_s = body.turn_deg_per_s / body.turn_deg_per_s2
    nudge_s = NUDGE_DEG / turn_ratio / body.turn_deg_per_s + ramp_s / 2

    def nudge(sign: int) -> float:
        for _ in range(max(1, int(nudge_s / base.period_s))):
            robot.drive(0.0, sign * math.radians(body.turn_deg_per_s))
        return range_at_rest_m(exam, sonar)

    fan = 2 * NUDGES_ASIDE + 1
    ranges_m = deque([math.inf] * fan, maxlen=fan)
    for _ in range(round(SEARCH_DEG / NUDGE_DEG)):
        ranges_m.append(nudge(-1))
        if min(ranges_m) >= least_m and _is_square_to_a_wall(ranges_m):
            for _ in range(NUDGES_ASIDE):  # Back to the middle of the fan.
                range_m = nudge(1)
            return range_m
    raise _Unmeasured(
        f"no flat wall is in view beyond {least_m:.1f} m. Stand the robot about a metre from one."
    )


def _is_square_to_a_wall(ranges_m: Sequence[float]) -> bool:
    """A wall is nearest in the middle of a fan of ranges, and a little further at either end."""
    middle_m, ends_m = ranges_m[NUDGES_ASIDE], (ranges_m[0], ranges_m[-1])
    gentle = middle_m <= 1.02 * min(ranges_m) and max(ranges_m) < 1.2 * middle_m
    return gentle and middle_m < min(ends_m) and max(ends_m) < 1.08 * min(ends_m)
