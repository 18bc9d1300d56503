"""The PyBullet loop that a user would write without Trundle, beside Trundle's own.

Both have the same robot and room, and take the same moves. Run this file to compare them.
"""

import time
from typing import NamedTuple

import numpy as np

from trundle.robot.clock import SimulatedClock
from trundle.robot.pusher import Body, Move, PusherRobot
from trundle.sim.bullet import BulletBase
from trundle.sim.room import Room

PLAIN_HZ = 240
DEFAULT_SOLVER_RESIDUAL = 1e-7
TRIAL_STEPS = 100


class PlainBase(BulletBase):
    """Sets the motors and steps once per call, at PyBullet's default rate and solver settings."""

    def __init__(self, body: Body, room: Room, rng: np.random.Generator) -> None:
        super().__init__(body, room, rng, period_s=1 / PLAIN_HZ)
        self.client.setPhysicsEngineParameter(solverResidualThreshold=DEFAULT_SOLVER_RESIDUAL)
        self.period_s = self.response_s = 0.1

    def drive(self, speed_m_per_s: float, turn_rad_per_s: float) -> None:
        for _ in range(round(self.period_s * PLAIN_HZ)):
            super().drive(speed_m_per_s, turn_rad_per_s)


class Figures(NamedTuple):
    decisions_per_s: float  # Of CPU time.
    metres_per_push: float


def measure(kind: type[BulletBase], trials: int = 10, seed: int = 0) -> Figures:
    """Drive forward in the standard room, and turn 90 degrees when stuck.

    A push is a forward move that begins and ends with BUMP and is not STUCK.
    """
    body = Body()
    base = kind(body, Room(), np.random.default_rng(seed))
    pushes_m = []
    with PusherRobot(base, body, SimulatedClock(), scene=base) as robot:
        robot.arm()
        start_s = time.process_time()
        for _ in range(trials):
            reading, turns = robot.reset(), 0
            for _ in range(TRIAL_STEPS):
                before, path_m = reading, base.floor.path_m[0]
                reading = robot.step(Move.LEFT_45 if turns else Move.FORWARD)
                if not turns and before.bump and reading.bump and not reading.stuck:
                    pushes_m.append(base.floor.path_m[0] - path_m)
                turns = 2 if reading.stuck else max(turns - 1, 0)
        spent_s = time.process_time() - start_s
    return Figures(trials * TRIAL_STEPS / spent_s, float(np.mean(pushes_m)))


if __name__ == "__main__":
    for name, kind in (("plain 240 Hz loop", PlainBase), ("Trundle", BulletBase)):
        rate, push_m = measure(kind)
        print(f"{name:18}{rate:5.0f} decisions/s  {push_m:.4f} m per push")
