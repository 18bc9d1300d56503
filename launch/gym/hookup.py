"""An environment's hold on its robot: when it connects, arms and lets go."""

import math
import time
import weakref
from contextlib import ExitStack
from typing import Any

from trundle.launch.config.config import Config
from trundle.launch.running.operator import Operator
from trundle.launch.running.signals import Signals
from trundle.launch.wiring.backends import Connection, connect
from trundle.launch.wiring.streams import streams
from trundle.robot import RobotFault
from trundle.robot.interface import World


class Hookup:
    """Connects disarmed. It closes when it is dropped or Python exits, if not before."""

    def __init__(self, config: Config, seed: int) -> None:
        self._config = config
        self._signals = Signals(motors=True)
        self._deadline_s = math.inf
        on_hardware = config.launch.on_hardware
        with ExitStack() as cleanup:
            if on_hardware:
                cleanup.enter_context(self._signals)
            rngs = streams(seed, learning=False)
            self.connection: Connection = connect(config, rngs, cleanup, trials_vary=True)
            self._close = weakref.finalize(self, _let_go, self._signals, cleanup.pop_all())
        robot = self.connection.robot
        if on_hardware:
            self._signals.halt, robot.on_request = robot.halt, Operator().say
        # A model has no motors, so it needs no `Robot` above it unless that is to pace it.
        self.model = None if config.launch.realtime else self.connection.model
        self.world: World[Any] = robot if self.model is None else self.model

    def arm(self) -> None:
        if self.model is not None:
            return
        if self.out_of_time():
            raise RobotFault("limits.run_time_s is used up. Raise it, or make a new environment.")
        if self._config.launch.on_hardware:
            self._signals.caught = None  # It has been raised, and the caller has chosen to go on.
            self._deadline_s = min(
                self._deadline_s, time.monotonic() + self._config.limits.run_time_s
            )
        self.connection.robot.arm()

    def disarm(self) -> None:
        if self.model is None:
            self.connection.robot.disarm()

    def out_of_time(self) -> bool:
        return time.monotonic() > self._deadline_s

    def truth(self) -> dict[str, Any] | None:
        scene = self.connection.scene or self.connection.model
        return None if scene is None else self._config.rig.truth(scene)

    def close(self) -> None:
        self._close()


def _let_go(signals: Signals, cleanup: ExitStack) -> None:
    signals.shield()
    signals.caught = None  # Or a signal that has been raised already would be raised again.
    cleanup.close()
