"""Keeps a box in sight as it comes too close for a sonar to hear."""

import math
from typing import Any, NamedTuple

import numpy as np

from trundle.controllers.contract import Task
from trundle.robot.arrays import Ints
from trundle.robot.kernel import part
from trundle.robot.pusher import Body, Reading
from trundle.robot.pusher.reading import CENTRE, SONARS


@part
class HoldingNear(NamedTuple):
    """Shows a task readings in which NEAR stays on while its sonar is silent.

    Otherwise a box vanishes just before it is touched: the finder is punished for closing in, and
    the pusher cannot tell a box from a wall. BUMP also turns NEAR on for a silent middle sonar.
    """

    task: Task[Any]
    held_bits: Ints
    middle: int  # The middle slots that hold a sonar.

    def begin(self, reading: Reading) -> None:
        self.hold(0, reading)
        self.task.begin(self.mended(reading))

    def judge(self, before: Any, reading: Reading) -> tuple[float, bool]:
        self.hold(before.reading.near_bits, reading)
        return self.task.judge(before, self.mended(reading))

    def observe(self, reading: Reading) -> Any:
        return self.task.observe(self.mended(reading))

    def hold(self, were_near: int, reading: Reading) -> None:
        silent = 0
        for sonar in range(SONARS):
            silent |= int(reading.ranges_m[sonar] == math.inf) << sonar
        touching = self.middle if reading.bump else 0
        self.held_bits[0] = (were_near | touching) & silent

    def mended(self, reading: Reading) -> Reading:
        ranges_m, near_bits, far_bits, bump, stuck, action, travel_m, turn_rad = reading
        near_bits |= int(self.held_bits[0])
        return Reading(ranges_m, near_bits, far_bits, bump, stuck, action, travel_m, turn_rad)


def holding_near(task: Task[Any], body: Body) -> HoldingNear:
    return HoldingNear(task, np.zeros(1, np.int64), CENTRE & body.filled_bits)
