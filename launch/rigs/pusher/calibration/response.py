"""Steering that suits the delay that was found."""

import numpy as np

from trundle.launch.commands.calibration.settings import setting
from trundle.launch.config.config import Config
from trundle.robot.pusher import Body

LONGEST_RESPONSE_S = 2.0  # That `Body` accepts.


def slower_steering(calibrated: Config) -> dict[str, float]:
    """A move that is steered to end in under twice the delay overshoots, or passes for STUCK."""
    body: Body = calibrated.rig.body
    delay_s, jitter_s = (
        np.max(setting(calibrated, key)) for key in ("world.delay_s", "world.jitter_s")
    )
    needed_s = min(round(float(2 * delay_s + jitter_s), 3), LONGEST_RESPONSE_S)
    return {"robot.response_s": needed_s} if needed_s > body.response_s else {}
