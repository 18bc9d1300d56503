"""How motors, encoders and other sensors fall short of perfect ones."""

import math

import numpy as np

from trundle.robot.kernel import kernel


@kernel
def motor_output(asked: float, gain: float, dead_band: float) -> float:
    """Return what a motor gives, once the first `dead_band` of what it is asked has been lost."""
    return gain * math.copysign(max(abs(asked) - dead_band, 0.0), asked)


@kernel
def in_steps(value: float, step: float) -> float:
    """Return what an encoder shows of a value. With a step of 0 it shows all."""
    return float(step * np.rint(value / step)) if step else float(value)


@kernel
def noise(deviation: float, rng: np.random.Generator) -> float:
    """Draw a sensor's error: uniform, with this standard deviation."""
    return math.sqrt(12) * deviation * (rng.random() - 0.5) if deviation else 0.0
