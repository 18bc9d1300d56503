"""STUCK for a robot without encoders, by one rule on every backend."""

import math
from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Floats, Ints
from trundle.robot.kernel import part
from trundle.robot.pusher.body import Body
from trundle.robot.pusher.reading import FORWARD, NO_MOVE, SONARS, Reading


@part
class Progress(NamedTuple):
    """A step forward is STUCK if the view stays the same, or if contact has gone on too long.

    A pushed box keeps its range just as a wall does. So in contact only an echo from beyond
    `near_m` can show that the robot stood still, and without one the time limit has to end it.
    """

    last_ranges_m: Floats
    contact_steps: Ints  # Forward, since BUMP was last off.
    most_contact_steps: int
    least_change_m: float
    near_m: float

    def is_stuck(self, reading: Reading) -> bool:
        """Judge the move that led to `reading`. Give it every reading, once."""
        forward = reading.action == FORWARD
        if reading.action == NO_MOVE or not reading.bump:
            self.contact_steps[0] = 0
        elif forward:
            self.contact_steps[0] += 1
        witnessed, changed = False, False
        for slot in range(SONARS):
            before_m, after_m = float(self.last_ranges_m[slot]), reading.ranges_m[slot]
            self.last_ranges_m[slot] = after_m
            if min(before_m, after_m) < math.inf:
                changed |= abs(after_m - before_m) >= self.least_change_m
                witnessed |= after_m >= self.near_m or not reading.bump
        too_long = int(self.contact_steps[0]) > self.most_contact_steps
        return forward and (too_long or (witnessed and not changed))


def progress(body: Body) -> Progress:
    return Progress(
        last_ranges_m=np.full(SONARS, math.inf),
        contact_steps=np.zeros(1, np.int64),
        most_contact_steps=max(1, round(body.contact_limit_s * body.speed_m_per_s / body.step_m)),
        least_change_m=body.step_m / 8,  # Little, as a sonar that looks aside sees little change.
        near_m=body.near_m,
    )
