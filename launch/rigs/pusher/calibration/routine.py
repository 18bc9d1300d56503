"""Up to a wall and back, with turns before it. Every move is one that a learner might make."""

import math
from collections.abc import Iterator
from itertools import count, cycle
from typing import Any

import numpy as np

from trundle.launch.config.config import Config
from trundle.robot import Robot
from trundle.robot.pusher import Body, Reading
from trundle.robot.pusher.reading import FORWARD, LEFT_22, LEFT_45, RIGHT_22, RIGHT_45

LEAST_STEPS_IN_VIEW = 5
STEPS_AWAY, ROOM_STEPS = 6, 30
AHEAD_DEG, ASIDE_DEG = 20, 80
GLANCES = (LEFT_22, RIGHT_22, RIGHT_22, LEFT_22)
TURNS_IN_A_CIRCLE = 8
GLANCES_PER_APPROACH = 2


def prepared(config: Config) -> dict[str, Any]:
    """Shorten the steps of a robot that sees only a hand's breadth.

    The rest does for an emulator what the operator is asked to: a bare room, and a wall nearby.
    """
    body: Body = config.rig.body
    step_m = max(0.01, min(body.step_m, body.sonar_max_m / LEAST_STEPS_IN_VIEW))
    side_m = max(ROOM_STEPS * step_m, 8 * body.radius_m)
    room = {"length_m": side_m, "width_m": side_m, "boxes": 0, "obstacles": []}
    return {"robot": {"step_m": step_m}, "world": room}


def shuttle(config: Config, robot: Robot[Reading], rng: np.random.Generator) -> Iterator[int]:
    body: Body = config.rig.body
    # Each half turn is undone by the next, which spares the cable.
    for away, back in cycle([(LEFT_45, RIGHT_45), (RIGHT_45, LEFT_45)]):
        yield from _approach(body, robot)
        yield from 4 * [away]
        yield from _ahead(body, robot, STEPS_AWAY)
        if _is_blocked(body, robot.read()):
            yield from _out_of_a_corner(body, robot, back)
        else:
            yield from 4 * [back]


def _ahead(body: Body, robot: Robot[Reading], steps: int) -> Iterator[int]:
    for _ in range(steps):
        if not _is_blocked(body, robot.read()):
            yield FORWARD


def _out_of_a_corner(body: Body, robot: Robot[Reading], turn: int) -> Iterator[int]:
    """Turn to open floor, and go there. Silence may be a blind zone, so only a far echo will do."""
    open_m = 2 * STEPS_AWAY * body.step_m
    for _ in range(TURNS_IN_A_CIRCLE):
        yield turn
        range_m, _ = _nearest(body, robot.read(), 2 * AHEAD_DEG)
        if range_m > open_m and (math.isfinite(range_m) or body.sonar_max_m < open_m):
            break
    yield from _ahead(body, robot, 2 * STEPS_AWAY)


def _approach(body: Body, robot: Robot[Reading]) -> Iterator[int]:
    """Go up to the nearest wall, squarely, and glance to each side on the way."""
    glances = [GLANCES] * GLANCES_PER_APPROACH
    for steps in count():
        range_m, angle_deg = _nearest(body, robot.read(), ASIDE_DEG)
        if range_m < STEPS_AWAY * body.step_m and abs(angle_deg) > AHEAD_DEG:
            yield LEFT_22 if angle_deg > 0 else RIGHT_22
        elif range_m < (STEPS_AWAY - 1) * body.step_m and glances:
            yield from glances.pop()
        if steps and _is_blocked(body, robot.read()):
            return
        yield FORWARD


def _is_blocked(body: Body, reading: Reading) -> bool:
    """Leave room for one more step, and for the tail to swing."""
    range_m, _ = _nearest(body, reading, AHEAD_DEG)
    room_m = body.step_m + max(body.tail_m, body.sonar_min_m)
    return reading.bump or reading.stuck or range_m < room_m


def _nearest(body: Body, reading: Reading, within_deg: float) -> tuple[float, float]:
    """Return the range and the angle of the nearest echo."""
    echoes = [
        (range_m, body.sonars[sonar].angle_deg)
        for range_m, sonar in zip(reading.ranges_m, body.slots, strict=True)
        if sonar is not None and abs(body.sonars[sonar].angle_deg) <= within_deg
    ]
    return min(echoes, key=lambda echo: (echo[0], abs(echo[1])), default=(math.inf, 0.0))
