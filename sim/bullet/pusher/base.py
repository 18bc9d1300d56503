"""The box-pusher's device in PyBullet."""

import numpy as np

from trundle.robot.pusher import Body, Echoes, Odometry
from trundle.sim.bullet.client import Client
from trundle.sim.bullet.pusher.arena import Arena
from trundle.sim.bullet.pusher.chassis import Chassis
from trundle.sim.bullet.pusher.sonar import SonarRing
from trundle.sim.flaws.draws import draws
from trundle.sim.pusher.base import TICK_S, SimulatedBase
from trundle.sim.pusher.echoes import echo_flaws
from trundle.sim.pusher.floor import plan
from trundle.sim.pusher.room import AT, Room

LEAST_PHYSICS_HZ = 50


class BulletBase(SimulatedBase):
    """It has mass, force-limited wheels and friction."""

    def __init__(
        self,
        body: Body,
        room: Room,
        rng: np.random.Generator,
        period_s: float = TICK_S,
        gui: bool = False,
    ) -> None:
        super().__init__(body, room, plan(room, body, rng), draws(AT, room, body, rng), period_s)
        # No substep may carry the robot far into a box.
        longest_substep_m = min(body.radius_m, room.box_size_m) / 20
        least_hz = max(LEAST_PHYSICS_HZ, body.speed_m_per_s / longest_substep_m)
        self.client = Client(period_s, least_hz, gui)
        # Contacts are solved to a hundredth of the robot's speed. Capping the solver's iterations
        # would save as much time, but would weaken the pushes.
        self.client.setPhysicsEngineParameter(
            solverResidualThreshold=(body.speed_m_per_s / 100) ** 2
        )
        self.client.aim_camera(0.75 * max(room.length_m, room.width_m), pitch_deg=-65)
        self._arena = Arena(self.client, room, self.floor.rects, body.radius_m)
        self._chassis = Chassis(self.client, body, self._arena)
        self._sonars = SonarRing(self.client, body, room, self._arena, echo_flaws(body, self.draws))
        self._disabled = False
        self.lay_out()

    def echoes(self) -> Echoes:
        pose = self._chassis.pose()
        return Echoes(self.client.time_s, self._sonars.ranges_m(pose), self._chassis.bumper(*pose))

    def echo(self, sonar: int) -> tuple[float, bool]:
        pose = self._chassis.pose()
        return self._sonars.range_m(sonar, pose), self._chassis.bumper(*pose)

    def enable(self) -> None:
        self._disabled = False

    def disable(self) -> None:
        super().disable()
        self._disabled = True

    def close(self) -> None:
        self.client.close()

    def lay_out(self) -> None:
        super().lay_out()
        self.arrange()

    def redraw(self) -> None:
        super().redraw()
        drawn = self.draws.drawn.tolist()
        if self.draws.vary:
            self._arena.weigh_boxes(drawn[AT.box_mass_kg])
            self._chassis.weigh(drawn[AT.mass_kg])
        face, ground = self._arena.set_friction(
            drawn[AT.floor_friction], drawn[AT.contact_friction]
        )
        self._chassis.set_friction(face, ground, drawn[AT.mass_kg])

    def arrange(self) -> None:
        """Put the boxes and the robot where `floor` has them, at rest and with no past."""
        rolled_m = self._chassis.rolled_m()
        if self.client.time_s:  # A sleeping box takes a step to wake. Take it before the trial.
            self._arena.wake_boxes()
            self.client.stepSimulation()
        self._arena.place_boxes()
        self._chassis.place(self.floor.pose.tolist(), rolled_m)
        self.client.forget_contacts()

    def track(self) -> None:
        self._locate()
        super().track()

    def measures(self) -> tuple[float, float]:
        self._locate()
        return super().measures()

    def _roll(self, speed_m_per_s: float, turn_rad_per_s: float) -> None:
        if self._disabled:
            speed_m_per_s = turn_rad_per_s = 0.0
        self._chassis.drive(speed_m_per_s, turn_rad_per_s)
        self.client.step()

    def _true_odometry(self) -> Odometry:
        return self._chassis.odometry()

    def _locate(self) -> None:
        self._arena.locate_boxes()
        self.floor.pose[:] = self._chassis.pose()
