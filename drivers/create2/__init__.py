"""The iRobot Create 2 and Roomba 600 on a serial cable, and an emulator of them."""

from trundle.drivers.create2.commands import STOP_BYTES
from trundle.drivers.create2.driver import connect
from trundle.drivers.create2.emulator import Create2Emulator, emulate
from trundle.drivers.create2.sensors import FRAME_PERIOD_S
from trundle.drivers.create2.settings import Create2Settings
from trundle.drivers.driver import Driver

DRIVER = Driver(
    Create2Settings,
    connect,
    emulate,
    FRAME_PERIOD_S,
    delay_s=0.15,
    stop_bytes=STOP_BYTES,
    lag_s=0.02,
)

__all__ = ["DRIVER", "Create2Emulator", "Create2Settings", "connect", "emulate"]
