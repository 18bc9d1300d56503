"""A Trundle driver for an imaginary robot. The entry point in pyproject.toml names `DRIVER`."""

from linebot.driver import Linebot, LinebotSettings
from linebot.emulator import PERIOD_S, LinebotEmulator
from linebot.protocol import encode
from trundle.drivers.driver import Driver

DRIVER = Driver(
    settings=LinebotSettings,
    connect=Linebot,
    emulate=LinebotEmulator,
    emulator_period_s=PERIOD_S,
    delay_s=0.15,
    stop_bytes=encode("V", 0, 0),  # Its firmware has no timeout, so it needs a guardian.
)
