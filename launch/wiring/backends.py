"""Opens the robot of any rig on any backend, disarmed."""

from contextlib import ExitStack
from typing import Any, NamedTuple

from trundle.drivers.emulation import EmulatedPort
from trundle.drivers.transport import open_port
from trundle.launch.config.config import Config
from trundle.launch.wiring.streams import Streams
from trundle.robot import Clock, RealClock, Robot, SimulatedClock
from trundle.robot.clock import Pacer
from trundle.robot.interface import World
from trundle.sim import bullet
from trundle.sim.fast import FastRobot


class Connection(NamedTuple):
    robot: Robot[Any]
    where: str  # For people: the backend, and what stands behind it.
    scene: Any = None  # The simulated device, which knows the truth.

    @property
    def model(self) -> World[Any] | None:
        return self.robot.model if isinstance(self.robot, FastRobot) else None


def connect(config: Config, streams: Streams, cleanup: ExitStack) -> Connection:
    """Open the robot. `cleanup` is given all that must be closed, even if this fails."""
    launch, rig = config.launch, config.rig
    clock = RealClock() if launch.realtime or launch.on_hardware else SimulatedClock()
    if launch.backend == "fast":
        pacer = Pacer(clock, rig.decision_s()) if launch.realtime else None
        connection = Connection(
            FastRobot(rig.model(streams.world), len(rig.actions), pacer), "fast"
        )
    elif launch.backend == "mock":
        connection = Connection(rig.mock(config.mock, clock), "mock")
    elif launch.backend == "bullet":
        device = rig.bullet(streams.world, launch.gui)
        cleanup.callback(device.close)
        connection = Connection(rig.robot(device, clock, device, None), "bullet", device)
    else:
        connection = _connect_serial(config, streams, clock, cleanup)
    cleanup.enter_context(connection.robot)
    return connection


def _connect_serial(
    config: Config, streams: Streams, clock: Clock, cleanup: ExitStack
) -> Connection:
    assert config.serial
    name, driver, settings = config.serial
    if config.launch.on_hardware:
        scene, where = None, f"{name} on {config.launch.port}"
        port = open_port(str(config.launch.port))
    else:
        rig, period_s = config.rig, driver.emulator_period_s
        if config.launch.gui or bullet.available():
            where = f"{name} emulator on PyBullet physics"
            scene = rig.bullet(streams.world, config.launch.gui, period_s=period_s)
        else:
            where = f"{name} emulator on planar physics"
            scene = rig.stand_in(streams.world, period_s)
        cleanup.callback(scene.close)
        port = EmulatedPort(driver.emulate(scene, rig.body, settings, streams.link), clock)
    cleanup.callback(port.close)
    device = driver.connect(port, config.rig.body.within(config.limits), clock, settings)
    return Connection(config.rig.robot(device, clock, scene, config.limits), where, scene)
