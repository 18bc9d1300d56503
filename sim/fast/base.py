"""The planar physics as a device, so that emulators work where PyBullet is not installed."""

import numpy as np

from trundle.robot.kernel import native
from trundle.robot.pusher import Base, Body, Echoes, Odometry
from trundle.sim.fast.pusher import planar_pusher
from trundle.sim.room import Room


class PlanarBase(Base):
    """A base and its `Scene`. It reaches any speed at once, and its wheels never slip."""

    def __init__(
        self, body: Body, room: Room, rng: np.random.Generator, period_s: float = 0.1
    ) -> None:
        self.period_s = self.response_s = period_s
        self._model = native(planar_pusher(body, room, rng))
        self._slots = [body.slots.index(sonar) for sonar in range(len(body.sonars))]
        self.floor = self._model.floor
        self._odometry = Odometry(0.0, 0.0, 0.0, moving=False)
        self.lay_out()
        # Compile now, so that no tick has to.
        self.drive(0.0, 0.0)
        self.echoes()

    def drive(self, speed_m_per_s: float, turn_rad_per_s: float) -> None:
        turned_rad = self._model.turn(turn_rad_per_s * self.period_s)
        made_m = self._model.advance(speed_m_per_s * self.period_s)
        self._odometry = self._odometry.after(self.period_s, made_m, turned_rad)

    def odometry(self) -> Odometry:
        return self._odometry

    def echoes(self) -> Echoes:
        self._model.sonars.flaws.draw()
        in_slots_m, bumper = self._model.sense()
        ranges_m = tuple(in_slots_m[slot] for slot in self._slots)
        return Echoes(self._odometry.time_s, ranges_m, bumper)

    def lay_out(self) -> None:
        self.floor.lay_out()

    def track(self) -> None:
        self.floor.track()

    def measures(self) -> tuple[float, float]:
        return self.floor.measures()
