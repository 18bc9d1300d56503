"""One PyBullet simulation, for any rig: its connection, its fixed step and its motors."""

import ctypes
import math
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from trundle.robot.errors import InputError, RobotFault

STDOUT, STDERR = 1, 2
C_LIBRARY = "ucrtbase" if sys.platform == "win32" else None  # None is this process's own.
NO_CLIENT = -1
BASE_LINK = -1


def available() -> bool:
    """Say whether PyBullet is installed, without importing it."""
    return find_spec("pybullet") is not None


class Client:
    """A simulation of its own, which `step` advances by one period in whole substeps.

    PyBullet's functions and constants are its attributes. The functions act on this simulation
    alone, and raise `RobotFault` once it is gone.
    """

    def __init__(self, period_s: float, least_hz: float, gui: bool) -> None:
        if not available():
            raise InputError(
                "the bullet backend needs PyBullet, which is not installed. Add it with "
                '`pip install ".[bullet]"` in the clone, which may compile for minutes, or with '
                "`conda install -c conda-forge pybullet`."
            )
        if gui and sys.platform == "linux" and not os.environ.get("DISPLAY"):
            raise InputError(  # PyBullet would end the whole process.
                "there is no display to open a window on. Set DISPLAY, or leave out --gui."
            )
        with _muted(STDOUT):
            with _muted(STDERR):
                self._pybullet = import_module("pybullet")
            self._id: int = self._pybullet.connect(self.GUI if gui else self.DIRECT)
            self.configureDebugVisualizer(self.COV_ENABLE_GUI, False)  # The window's panels.
            if gui:  # Its thread prints as it first draws shadows, so have that happen here.
                self.getCameraImage(1, 1, shadow=True, renderer=self.ER_BULLET_HARDWARE_OPENGL)
        self.time_s = 0.0
        self._filters: dict[tuple[int, int], tuple[int, int]] = {}
        self._period_s, self._least_hz = period_s, least_hz
        self._substeps, self._calls = self._steps_in(period_s), 1
        self.setPhysicsEngineParameter(
            fixedTimeStep=period_s, numSubSteps=self._substeps, deterministicOverlappingPairs=True
        )

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._pybullet, name)
        if callable(member):
            member = self._bound(member)
        setattr(self, name, member)  # So that this look-up happens once.
        return member

    def load(self, template: str, values: Mapping[str, float]) -> tuple[int, dict[str, int]]:
        """Fill in one of this package's URDFs and load it. Return the body, and its links by name.

        A joint has the number of its child link. Every joint starts free and nothing is damped,
        whereas PyBullet would brake each joint and add drag.
        """
        urdf = files("trundle.sim.bullet").joinpath(template).read_text(encoding="utf-8")
        with TemporaryDirectory() as folder, _muted(STDOUT):
            path = Path(folder, template)
            path.write_text(urdf.format_map(values), encoding="utf-8")
            body = self.loadURDF(str(path), flags=self.URDF_USE_INERTIA_FROM_FILE)
        joints = range(self.getNumJoints(body))
        self.changeDynamics(body, BASE_LINK, linearDamping=0, angularDamping=0)
        self.run_motors(body, joints, [0.0] * len(joints), limit=0.0)
        return body, {self.getJointInfo(body, joint)[12].decode(): joint for joint in joints}

    def set_friction(self, body: int, link: int, friction: float) -> None:
        """Set a link's share of a contact's friction."""
        self.changeDynamics(body, link, lateralFriction=friction)

    def weigh(self, body: int, mass_kg: float, links: Sequence[int] = ()) -> None:
        """Scale a body, or some of its links, to this mass, spread as it was."""
        links = links or range(BASE_LINK, self.getNumJoints(body))
        dynamics = [self.getDynamicsInfo(body, link) for link in links]
        scale = mass_kg / sum(link_kg for link_kg, *_ in dynamics)
        for link, (link_kg, _, inertia, *_) in zip(links, dynamics, strict=True):
            scaled = [scale * moment for moment in inertia]
            self.changeDynamics(body, link, mass=scale * link_kg, localInertiaDiagonal=scaled)

    def set_layers(self, body: int, link: int, group: int, meets: int) -> None:
        """Set a link's collision group, and those that it meets."""
        self.setCollisionFilterGroupMask(body, link, group, meets)
        self._filters[body, link] = group, meets

    def forget_contacts(self) -> None:
        """Drop the contacts cached for every surface, which outlast a move to another place."""
        for link, groups in self._filters.items():
            self.setCollisionFilterGroupMask(*link, *groups)  # Bullet files the link afresh.

    def run_motors(
        self, body: int, joints: Sequence[int], speeds: Sequence[float], limit: float
    ) -> None:
        """Hold joints at these speeds, each with a force or torque of at most `limit`."""
        # PyBullet grants a whole period's impulse in every substep.
        limits = [limit / self._substeps] * len(joints)
        self.setJointMotorControlArray(
            body, joints, self.VELOCITY_CONTROL, targetVelocities=speeds, forces=limits
        )

    def place(self, body: int, x_m: float, y_m: float, z_m: float, heading_rad: float) -> None:
        """Put a body's centre of mass somewhere, upright and at rest."""
        upright = self.getQuaternionFromEuler((0, 0, heading_rad))
        self.resetBasePositionAndOrientation(body, (x_m, y_m, z_m), upright)

    def planar_pose(self, body: int) -> tuple[float, float, float]:
        """Return a body's x, y and heading."""
        (x_m, y_m, _), orientation = self.getBasePositionAndOrientation(body)
        return x_m, y_m, self.getEulerFromQuaternion(orientation)[2]

    def aim_camera(self, distance_m: float, pitch_deg: float) -> None:
        """Look along y at the origin. Without a window, do nothing."""
        self.resetDebugVisualizerCamera(distance_m, 0, pitch_deg, (0, 0, 0))

    def retime(self, period_s: float) -> None:
        """Change what `step` advances by. Set the motors after this."""
        if period_s != self._period_s:
            # Bullet's own substeps would carry their rounding over to a period of another length.
            self._period_s, self._substeps, self._calls = period_s, 1, self._steps_in(period_s)
            self.setPhysicsEngineParameter(fixedTimeStep=period_s / self._calls, numSubSteps=0)

    def step(self) -> None:
        for _ in range(self._calls):
            self.stepSimulation()
        self.time_s += self._period_s

    def close(self) -> None:
        """End the simulation. Closing twice is harmless."""
        with suppress(RobotFault), _muted(STDOUT):
            self.disconnect()
        self._id = NO_CLIENT  # PyBullet gives the number to the next simulation.

    def _steps_in(self, period_s: float) -> int:
        return math.ceil(period_s * self._least_hz * (1 - 1e-9))  # Rounding adds no step.

    def _bound(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*args: Any, **keywords: Any) -> Any:
            try:
                return function(*args, **keywords, physicsClientId=self._id)
            except self._pybullet.error as error:
                if self._pybullet.isConnected(self._id):
                    raise
                self._id = NO_CLIENT
                raise RobotFault(
                    "the PyBullet simulation has ended, as it does when its window is closed. "
                    "Start again, and leave the window open or leave out --gui."
                ) from error

        return call


@contextmanager
def _muted(descriptor: int) -> Iterator[None]:
    """Discard what C code prints to a file descriptor, which `redirect_stdout` cannot reach.

    Whatever a window's thread has left in C's buffer since the last time is discarded with it.
    """
    original = os.dup(descriptor)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), descriptor)
        yield
    finally:
        ctypes.CDLL(C_LIBRARY).fflush(None)
        os.dup2(original, descriptor)
        os.close(original)
