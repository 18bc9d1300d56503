"""The PyBullet loop that a user would write without Trundle, beside Trundle's own.

Both have the same robot and room, and take the same moves. The plain loop keeps every saving of
Trundle's world but its rate and its solver's settings, so a user's own would be slower.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from trundle.robot.clock import SimulatedClock
from trundle.robot.pusher import Body, Move, PusherRobot
from trundle.sim.bullet.pusher.base import BulletBase
from trundle.sim.pusher.geometry import rectangle
from trundle.sim.pusher.room import Room

PLAIN_HZ = 240
DEFAULT_SOLVER_RESIDUAL = 1e-7
TRIAL_STEPS = 100
PUSHES_PER_START = 5


class PlainBase(BulletBase):
    """Sets the motors and steps once per call, at PyBullet's default rate and solver settings."""

    def __init__(self, body: Body, room: Room, rng: np.random.Generator) -> None:
        super().__init__(body, room, rng, period_s=1 / PLAIN_HZ)
        self.client.setPhysicsEngineParameter(solverResidualThreshold=DEFAULT_SOLVER_RESIDUAL)
        self.period_s = self.response_s = 0.1

    def drive(self, speed_m_per_s: float, turn_rad_per_s: float) -> None:
        for _ in range(round(self.period_s * PLAIN_HZ)):
            super().drive(speed_m_per_s, turn_rad_per_s)


def decisions_per_s(kind: type[BulletBase], trials: int) -> float:
    """Time a reflex in the standard room, in CPU seconds: forward, and two turns when stuck."""
    with _armed(kind, Room()) as (_, robot):
        start_s = time.process_time()
        for _ in range(trials):
            robot.reset()
            turns = 0
            for _ in range(TRIAL_STEPS):
                stuck = robot.step(Move.LEFT_45 if turns else Move.FORWARD).stuck
                turns = 2 if stuck else max(turns - 1, 0)
        return trials * TRIAL_STEPS / (time.process_time() - start_s)


def metres_per_push(kind: type[BulletBase], starts: int) -> float:
    """Return a box's mean path per forward move, from starts that are the same for every kind.

    Free runs would not do: they soon part, and one then has more glancing pushes than the other.
    """
    room, rng, path_m = Room(boxes=1), np.random.default_rng(0), 0.0
    size_m = room.box_size_m
    with _armed(kind, room) as (base, robot):
        for _ in range(starts):
            offset_m, slant_rad = rng.uniform(-0.4, 0.4) * size_m, rng.uniform(-0.5, 0.5)
            base.floor.rects[0] = rectangle(0, 0, 0, size_m, size_m)
            base.floor.pose[:] = -size_m / 2 - Body().radius_m, offset_m, slant_rad
            base.arrange()
            base.track()
            before_m = robot.measures()[0]
            for _ in range(PUSHES_PER_START):
                robot.step(Move.FORWARD)
            path_m += robot.measures()[0] - before_m
    return path_m / (starts * PUSHES_PER_START)


@contextmanager
def _armed(kind: type[BulletBase], room: Room) -> Iterator[tuple[BulletBase, PusherRobot]]:
    base = kind(Body(), room, np.random.default_rng(0))
    with PusherRobot(base, Body(), SimulatedClock(), scene=base) as robot:
        robot.arm()
        yield base, robot
