"""A robot under test. Asking it for what only an emulator has skips the test on a real one."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import pytest

from trundle.drivers.emulation import EmulatedPort, Emulator, serve_on_pty
from trundle.drivers.emulation.injector import Injector
from trundle.launch.config import tables
from trundle.launch.config.config import Config, configure
from trundle.launch.config.launch import EMULATOR, Launch
from trundle.launch.running.opened import opened
from trundle.launch.wiring.backends import Connection
from trundle.launch.wiring.emulation import emulated
from trundle.launch.wiring.streams import streams
from trundle.robot import Clock, RobotFault

T = TypeVar("T")


class Bench:
    def __init__(self, config: Config, connection: Connection) -> None:
        self._connection = connection
        self.config = config
        self.robot: Any = connection.robot
        self.body = config.rig.body
        self.world = config.rig.world
        self.where = connection.where
        self.clock = connection.clock
        emulator = connection.emulator
        self._injector = Injector(emulator, connection.scene) if emulator else None

    @property
    def emulator(self) -> Emulator:
        return self._needed(self._connection.emulator, "the emulator")

    @property
    def truth(self) -> Any:
        """The simulated device or the fast model, which knows what no sensor gives."""
        return self._needed(self._connection.model or self._connection.scene, "a simulator's truth")

    @property
    def faults(self) -> Injector:
        return self._needed(self._injector, "the emulator")

    def wait(self, duration_s: float) -> None:
        """Let time pass for the robot while the host does nothing."""
        self.clock.sleep(duration_s)
        if isinstance(self._connection.port, EmulatedPort):
            self._connection.port.catch_up()

    def _needed(self, thing: T | None, name: str) -> T:
        if thing is None:
            pytest.skip(f"needs {name}, and this is {self.where}")
        return thing


def placed(launch: Launch | str | Path, settings: Mapping[str, Any], port: str | None) -> Launch:
    """Put a bare launch file on `port` or its emulator, or in `fast` if it has no `[serial]`."""
    if isinstance(launch, Launch):
        return replace(launch, settings={**launch.settings, **settings})
    serial = "serial" in tables.read(tables.find(launch))
    return Launch(launch, port=(port or EMULATOR) if serial else None, settings=settings)


@contextmanager
def open_bench(launch: Launch, seed: int, simulated: Clock) -> Iterator[Bench]:
    config = configure(launch)
    with opened(config, seed, None if launch.on_hardware else simulated) as connection:
        bench = Bench(config, connection)
        try:
            yield bench
        finally:
            if connection.emulator:
                _close_emulated(bench)


def _close_emulated(bench: Bench) -> None:
    """After some faults a robot cannot confirm its stop. Here its emulator can."""
    bench.faults.clear()
    try:
        bench.robot.close()
    except RobotFault:
        if bench.emulator.motors_enabled:
            raise


class Served(NamedTuple):
    """An emulated robot on a pty, in real time."""

    path: str
    emulator: Emulator
    truth: Any  # The simulated device.
    faults: Injector
    close: Callable[[], None]  # Like `faults.unplug`, but returns only once the pty has gone.


def serve(launch: Launch, seed: int, cleanup: ExitStack) -> Served:
    """Use the fast model's physics, which keep up with real time on a busy machine."""
    config, rngs = configure(launch), streams(seed, learning=False)
    emulator, scene, *_ = emulated(config, rngs, cleanup, planar=True)
    cable = cleanup.enter_context(ExitStack())
    path = cable.enter_context(serve_on_pty(emulator, rngs.link))
    return Served(path, emulator, scene, Injector(emulator, scene), cable.close)
