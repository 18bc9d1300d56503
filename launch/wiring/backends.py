"""Opens the robot of any rig on any backend, disarmed."""

import gc
from contextlib import ExitStack
from typing import Any, NamedTuple

from trundle.drivers.emulation import EmulatedPort, Emulator
from trundle.drivers.guardian.port import GuardedPort, RenewingClock
from trundle.drivers.guardian.process import GuardianProcess
from trundle.drivers.transport import Port, open_port
from trundle.launch.config.config import Config
from trundle.launch.rigs.rig import Scene
from trundle.launch.wiring.emulation import emulated
from trundle.launch.wiring.streams import Streams
from trundle.robot import Clock, InputError, RealClock, Robot, SimulatedClock
from trundle.robot.clock import Pacer
from trundle.robot.interface import World
from trundle.sim.fast import FastRobot


class Connection(NamedTuple):
    robot: Robot[Any]
    where: str  # For people: the backend, and what stands behind it.
    clock: Clock  # Wait on no other: on a guarded robot, its `sleep` renews the lease.
    scene: Scene = None  # The simulated device, which knows the truth.
    device: Any = None  # Right under the robot: the driver's or the simulator's.
    port: Port | None = None
    emulator: Emulator | None = None

    @property
    def model(self) -> World[Any] | None:
        return self.robot.model if isinstance(self.robot, FastRobot) else None


def connect(
    config: Config,
    streams: Streams,
    cleanup: ExitStack,
    clock: Clock | None = None,
    *,
    learning: bool = False,
    trials_vary: bool = False,
) -> Connection:
    """Open the robot. `cleanup` is given all that must be closed, even if this fails.

    An emulator draws from the ranges only if `trials_vary`. Otherwise it is one typical robot.
    """
    launch, rig = config.launch, config.rig
    clock = clock or (RealClock() if launch.in_real_time else SimulatedClock())
    if launch.backend == "fast":
        pacer = Pacer(clock, rig.decision_s()) if launch.realtime else None
        model = (rig.training_model if learning else rig.model)(streams.world)
        connection = Connection(FastRobot(model, rig.checked, pacer), "fast", clock)
    elif launch.backend == "mock":
        connection = Connection(config.robot_rig.mock(config.mock, clock), "mock", clock)
    elif launch.backend == "bullet":
        scene = config.robot_rig.bullet(streams.world, launch.gui)
        cleanup.callback(scene.close)
        robot = config.robot_rig.robot(scene, clock, scene, None)
        connection = Connection(robot, "bullet", clock, scene, scene)
    elif launch.on_hardware:
        connection = _connect_hardware(config, clock, cleanup)
    else:
        emulator, scene, where, redraw = emulated(config, streams, cleanup, trials_vary)
        port = EmulatedPort(emulator, clock, streams.link)
        device = _connect_driver(config, port, clock, cleanup)
        robot = config.robot_rig.robot(device, clock, scene, config.limits)
        robot.before_trial = redraw
        connection = Connection(robot, where, clock, scene, device, port, emulator)
    cleanup.enter_context(connection.robot)
    return connection


def _connect_hardware(config: Config, clock: Clock, cleanup: ExitStack) -> Connection:
    assert config.serial
    name, url, stop_bytes = config.serial.name, config.launch.port, config.serial.maker.stop_bytes
    assert url
    # A full collection of numba's objects takes longer than a lease, or a tick. Exempt them.
    gc.freeze()
    cleanup.callback(gc.unfreeze)
    port: Port
    if not stop_bytes:
        port = open_port(url)
        device = _connect_driver(config, port, clock, cleanup)
    elif leased := config.robot_rig.leased:
        port = GuardedPort(GuardianProcess(url, stop_bytes), stop_bytes, clock)
        clock = RenewingClock(port, clock)
        device = leased(_connect_driver(config, port, clock, cleanup), port)
    else:
        raise InputError(
            f"the driver {name} has stop_bytes, but {config.rig.name} cannot have a guardian. "
            "Make its firmware stop by itself, and leave stop_bytes out."
        )
    robot = config.robot_rig.robot(device, clock, None, config.limits)
    return Connection(robot, f"{name} on {url}", clock, None, device, port)


def _connect_driver(config: Config, port: Port, clock: Clock, cleanup: ExitStack) -> Any:
    assert config.serial
    _, driver, settings = config.serial
    cleanup.callback(port.close)
    return driver.connect(port, config.rig.body.limited_to(config.limits), clock, settings)
