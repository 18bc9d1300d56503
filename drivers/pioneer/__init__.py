"""The Pioneer 2-DX and 3-DX on a serial cable, and an emulator of them."""

from trundle.drivers.pioneer.emulator import EMULATOR_PERIOD_S, PioneerEmulator, emulate
from trundle.drivers.pioneer.handshake import connect
from trundle.drivers.pioneer.settings import PioneerSettings

__all__ = ["EMULATOR_PERIOD_S", "PioneerEmulator", "PioneerSettings", "connect", "emulate"]
