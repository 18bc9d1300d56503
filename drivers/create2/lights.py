"""The light bumpers' brightness as a range. iRobot gives no such law, so all of this is a guess."""

import math

from trundle.drivers.create2.sensors import BRIGHTEST

CALIBRATION_M = 0.1
TYPICAL_SIGNAL = 400  # From cardboard at that distance.


def apparent_range_m(signal: int, calibration_signal: float) -> float:
    """Return how far away a box would be that looked this bright, by the inverse square law."""
    return CALIBRATION_M * math.sqrt(calibration_signal / signal) if signal else math.inf


def signal_from(range_m: float) -> int:
    """Return what a typical sensor reads at an apparent range."""
    signal = TYPICAL_SIGNAL * (CALIBRATION_M / range_m) ** 2 if range_m else math.inf
    return round(min(signal, BRIGHTEST))
