"""The Pioneer 2-DX and 3-DX on a serial cable, and an emulator of them."""

from trundle.drivers.driver import Driver
from trundle.drivers.pioneer.emulator import EMULATOR_PERIOD_S, PioneerEmulator, emulate
from trundle.drivers.pioneer.framing import frame
from trundle.drivers.pioneer.handshake import connect
from trundle.drivers.pioneer.protocol import Command, encode_command
from trundle.drivers.pioneer.settings import PioneerSettings

DRIVER = Driver(
    PioneerSettings,
    connect,
    emulate,
    EMULATOR_PERIOD_S,
    delay_s=0.5,
    stop_bytes=frame(encode_command(Command.STOP)),  # Its own watchdog takes 2 s.
    lag_s=0.1,
)

__all__ = [
    "DRIVER",
    "EMULATOR_PERIOD_S",
    "PioneerEmulator",
    "PioneerSettings",
    "connect",
    "emulate",
]
