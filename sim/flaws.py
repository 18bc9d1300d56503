"""What may be wrong with any robot's world, and the flaws of motors and sensors."""

import math
from typing import Annotated, Any, Self

import numpy as np

from trundle.robot.kernel import kernel
from trundle.robot.ranges import Ranged, highest, within
from trundle.robot.settings import Settings


class Flaws(Settings):
    """The part of `[world]` that every robot has. A flaw's default is to be absent."""

    delay_s: Annotated[Ranged, within(0, 1)] = 0
    """From a command to the reading that shows it, beyond the period that it takes anyway."""
    jitter_s: Annotated[Ranged, within(0, 0.5)] = 0
    """Each command is later still, by a time drawn from 0 up to this."""
    motor_gain: Annotated[Ranged, within(0, 3)] = 1
    """What a motor gives, over what it is asked for."""

    @property
    def longest_delay_s(self) -> float:
        return highest(self.delay_s) + highest(self.jitter_s)

    def differs_from(self, perfect: Settings) -> bool:
        """Say whether any of the settings in `perfect` has another value here."""
        return any(getattr(self, name) != value for name, value in perfect)

    def noiseless(self) -> Self:
        """Return this world without what is drawn at each step: noise, jitter and dropouts."""
        chance = ("noise", "jitter", "dropout")
        off: dict[str, Any] = {name: 0.0 for name, _ in self if any(w in name for w in chance)}
        return self.model_copy(update=off)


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
