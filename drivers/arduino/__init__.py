"""The pusher, Stumpy and the cart-pole on one Arduino firmware, and an emulator of it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from trundle.drivers.arduino.cartpole import ArduinoCart
from trundle.drivers.arduino.device import ArduinoDevice
from trundle.drivers.arduino.emulator import Board, Wiring
from trundle.drivers.arduino.protocol import SAMPLE_PERIOD_MS, Rig
from trundle.drivers.arduino.pusher import ArduinoBase
from trundle.drivers.arduino.settings import (
    ArduinoSettings,
    CartPoleSettings,
    PusherSettings,
    StumpySettings,
)
from trundle.drivers.arduino.sketch import write_sketch
from trundle.drivers.arduino.stumpy import ArduinoCrawler
from trundle.drivers.arduino.wiring import CartPoleWiring, PusherWiring, StumpyWiring
from trundle.drivers.driver import Driver


def _driver(
    rig: Rig,
    settings_type: type[ArduinoSettings],
    device: type[ArduinoDevice],
    wiring: Callable[..., Wiring],
    delay_s: float,
    lag_s: float,
) -> Driver:
    def emulate(simulated: Any, body: Any, settings: Any, rng: np.random.Generator) -> Board:
        built = settings.as_built()
        board = Board(built.info(body), wiring(simulated, body, built, rng))
        board.faults = settings.emulator.faults()
        return board

    period_s = SAMPLE_PERIOD_MS[rig] / 1000
    firmware = partial(write_sketch, rig.name.lower())
    return Driver(
        settings_type, device.connect, emulate, period_s, delay_s, lag_s=lag_s, firmware=firmware
    )


PUSHER = _driver(Rig.PUSHER, PusherSettings, ArduinoBase, PusherWiring, delay_s=0.5, lag_s=0.02)
STUMPY = _driver(Rig.STUMPY, StumpySettings, ArduinoCrawler, StumpyWiring, delay_s=0.02, lag_s=0.02)
CARTPOLE = _driver(
    Rig.CARTPOLE, CartPoleSettings, ArduinoCart, CartPoleWiring, delay_s=0.0, lag_s=0.035
)

__all__ = ["CARTPOLE", "PUSHER", "STUMPY", "Board"]
