"""Puts a launch's emulator in front of a simulated robot."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np

from trundle.drivers.emulation import Emulator, LineSettings
from trundle.launch.config.config import Config
from trundle.launch.config.sections import SettingsT, section
from trundle.launch.config.tables import Table
from trundle.launch.rigs.rig import Scene
from trundle.launch.wiring.streams import Streams
from trundle.robot.ranges import highest, lowest, middle, typical
from trundle.sim import bullet
from trundle.sim.flaws.settings import Flaws


class Emulation(NamedTuple):
    emulator: Emulator
    scene: Scene
    where: str
    redraw: Callable[[], None]  # Call it before each trial.


def emulated(
    config: Config,
    streams: Streams,
    cleanup: ExitStack,
    trials_vary: bool = False,
    planar: bool = False,
) -> Emulation:
    """Use the best physics that is installed, or the `planar`.

    Unless `trials_vary`, it is one robot, with each range at its middle.
    """
    assert config.serial
    name, driver, settings = config.serial
    own = getattr(settings, "emulator", LineSettings())
    body = _as_built("robot", config.rig.body, own.robot, trials_vary)
    world = _as_built("world", config.rig.world, own.world, trials_vary)
    # The delay is the line's, which has some by itself. None lies between board and motors.
    prompt = world.model_copy(update={"delay_s": 0.0, "jitter_s": 0.0})
    rig, period_s = type(config.robot_rig)(body, prompt), driver.emulator_period_s
    if config.launch.gui or (bullet.available() and not planar):
        physics, scene = "PyBullet", rig.bullet(streams.world, config.launch.gui, period_s)
    else:
        physics, scene = "planar", rig.stand_in(streams.world, period_s)
    cleanup.callback(scene.close)
    emulator = driver.emulate(scene, typical(body), settings, streams.link)
    line = _Line(emulator, world, driver.lag_s)

    def redraw() -> None:
        if trials_vary:
            scene.redraw()
            line.redraw(streams.link)

    return Emulation(emulator, scene, f"{name} emulator on {physics} physics", redraw)


def _as_built(name: str, usual: SettingsT, changes: Table, trials_vary: bool) -> SettingsT:
    built = section(f"serial.emulator.{name}", type(usual), usual.as_table() | changes)
    return built if trials_vary else typical(built)


class _Line:
    """Gives an emulator's line as much of the world's delay as it lacks."""

    def __init__(self, emulator: Emulator, world: Flaws, lag_s: float) -> None:
        self._faults, self._world, self._lag_s = emulator.faults, world, lag_s
        self._added_s = 0.0
        self._set(middle(world.delay_s), middle(world.jitter_s))

    def redraw(self, rng: np.random.Generator) -> None:
        ranges = self._world.delay_s, self._world.jitter_s
        self._set(*(rng.uniform(lowest(ends), highest(ends)) for ends in ranges))

    def _set(self, delay_s: float, jitter_s: float) -> None:
        each_way_s = max(delay_s - self._lag_s, 0.0) / 2
        self._faults.delay_s += each_way_s - self._added_s
        self._faults.jitter_s, self._added_s = jitter_s, each_way_s
