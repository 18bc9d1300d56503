"""The `[serial]` section of a launch file whose driver is `pioneer`."""

from pydantic import field_validator

from trundle.drivers.emulation import LineSettings
from trundle.drivers.pioneer.models import MODELS
from trundle.robot.errors import unknown
from trundle.robot.settings import Settings

# The likeliest first. A Roomba on the port checks nothing, and hears other bytes at a wrong rate.
# At these it hears none that moves it. At 115200 it may seek its dock, at 57600 run its brushes.
SEARCHED_BAUD_RATES = (9600, 38400, 19200)
BAUD_RATES = (*SEARCHED_BAUD_RATES, 57600, 115200)


class EmulatorSettings(LineSettings):
    """The robot that `--port emulator` stands for."""

    model: str = "p3dx-sh"
    """Which Pioneer it is."""
    bumpers: bool = True
    """Whether it has front bumpers."""

    @field_validator("model")
    @classmethod
    def _check_model(cls, model: str) -> str:
        if model.lower() not in MODELS:
            raise ValueError(unknown("model", model, MODELS))
        return model.lower()


class PioneerSettings(Settings):
    baud: int | None = None
    """The line's rate. Without it, 9600, 19200 and 38400 are tried."""
    trust_bumpers: bool = False
    """Take bumpers to be fitted, where the firmware is too old to say."""
    emulator: EmulatorSettings = EmulatorSettings()
    """The robot that `--port emulator` stands for."""

    @field_validator("baud")
    @classmethod
    def _check_baud(cls, baud: int | None) -> int | None:
        if baud is not None and baud not in BAUD_RATES:
            raise ValueError(f"a Pioneer has no such rate. Use one of {sorted(BAUD_RATES)}.")
        return baud
