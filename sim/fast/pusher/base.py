"""The planar physics as a device, so that emulators work where PyBullet is not installed."""

import numpy as np

from trundle.robot.kernel import native
from trundle.robot.pusher import Body, Echoes, Odometry
from trundle.sim.fast.pusher.model import planar_pusher
from trundle.sim.fast.pusher.moves import WholeMoves
from trundle.sim.pusher.base import TICK_S, SimulatedBase
from trundle.sim.pusher.room import Room


class PlanarBase(SimulatedBase):
    """It reaches any speed at once."""

    def __init__(
        self, body: Body, room: Room, rng: np.random.Generator, period_s: float = TICK_S
    ) -> None:
        model = planar_pusher(body, room, rng)
        super().__init__(body, room, model.floor, model.draws, period_s)
        # The robot above steers, so the model's own steering need not be compiled.
        self._model = native(model._replace(moves=WholeMoves(model.draws.view)))
        self._slots = [body.slots.index(sonar) for sonar in range(len(body.sonars))]
        self._odometry = self._counted
        self.lay_out()
        # Compile now, so that no tick has to.
        self.drive(0.0, 0.0)
        self.echoes()

    def echoes(self) -> Echoes:
        self._model.sonars.flaws.draw()
        in_slots_m, bumper = self._model.sense()
        ranges_m = tuple(in_slots_m[slot] for slot in self._slots)
        return Echoes(self._odometry.time_s, ranges_m, bumper)

    def _roll(self, speed_m_per_s: float, turn_rad_per_s: float) -> None:
        turned_rad = self._model.turn(turn_rad_per_s * self.period_s)
        made_m = self._model.advance(speed_m_per_s * self.period_s)
        self._odometry = self._odometry.after(self.period_s, made_m, turned_rad)

    def _true_odometry(self) -> Odometry:
        return self._odometry
