"""Shakes the cart about the place where it stands."""

import math
from collections.abc import Iterator
from itertools import cycle

import numpy as np

from trundle.launch.config.config import Config
from trundle.robot import Robot, RobotFault
from trundle.robot.cartpole import Push, Reading

USUAL_TRAVEL_M = 0.8  # For a driver that does not say.
AIM_SHARE, MOST_SHARE = 0.16, 0.48  # Of the travel, either side of the start.
LOOK_AHEAD_S = 0.2
DAMPING_SHARE = 0.1  # A cart that follows the pole's tip calms its swing.
LONGEST_PUSH_S = 1.0  # Then a jammed cart is pushed the other way, and spares its motor.


def shake(config: Config, robot: Robot[Reading], rng: np.random.Generator) -> Iterator[int]:
    """Push to each side in turn, until the cart is heading for a point that is chosen at random.

    Strokes of many lengths tell mass from friction, and both from delay.
    """
    assert config.serial
    travel_m = getattr(config.serial.settings, "travel_m", USUAL_TRAVEL_M)
    start_m = robot.read().position_m
    for push, side in cycle([(Push.RIGHT, 1), (Push.LEFT, -1)]):
        aim = AIM_SHARE * rng.uniform(-0.5, 1)
        for _ in range(math.ceil(LONGEST_PUSH_S / config.rig.decision_s())):
            yield push.value
            position_m, velocity_m_per_s, angle_rad, _, _ = robot.read()
            heading_for = (position_m - start_m + LOOK_AHEAD_S * velocity_m_per_s) / travel_m
            if abs(heading_for) > MOST_SHARE:
                raise RobotFault(
                    "the cart was running away, and has been stopped. Look for a reversed motor "
                    "or encoder, or a slow link, with `trundle check`; or lower robot.force_n."
                )
            if side * (heading_for - DAMPING_SHARE * math.sin(angle_rad)) > aim:
                break
