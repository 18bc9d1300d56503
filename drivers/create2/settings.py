"""The `[serial]` section of a launch file whose driver is `create2`."""

from typing import Annotated

from pydantic import Field

from trundle.drivers.create2.lights import TYPICAL_SIGNAL
from trundle.drivers.create2.sensors import BRIGHTEST, LIGHTS
from trundle.drivers.emulation import LineSettings
from trundle.robot.settings import Settings


class EmulatorSettings(LineSettings):
    """The robot that `--port emulator` stands for."""

    mode_one_too_high: bool = False
    """Report each mode one too high, as some of the 600 series do."""


class Create2Settings(Settings):
    signals_at_10_cm: tuple[Annotated[float, Field(gt=0, lt=BRIGHTEST)], ...] = Field(
        (TYPICAL_SIGNAL,) * len(LIGHTS), min_length=len(LIGHTS), max_length=len(LIGHTS)
    )
    """What each light bumper reads, left to right, with one of your boxes 10 cm in front of it."""
    emulator: EmulatorSettings = EmulatorSettings()
    """The robot that `--port emulator` stands for."""
