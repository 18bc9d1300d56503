"""Stumpy's device in PyBullet. Its wheels are free, so only the grip of its tip moves it."""

import math

import numpy as np

from trundle.robot.ranges import middle
from trundle.robot.stumpy import Angles, Body, Sample
from trundle.sim import GRAVITY_M_PER_S2
from trundle.sim.bullet.client import BASE_LINK, Client
from trundle.sim.stumpy.crawler import TICK_S, SimulatedCrawler
from trundle.sim.stumpy.ground import AT, PART_SHARE, Ground

LEAST_PHYSICS_HZ = 500
LANDING_S = 1.0
FLOOR, ROBOT = 1, 2  # Collision groups.


class BulletStumpy(SimulatedCrawler):
    def __init__(
        self,
        body: Body,
        ground: Ground,
        rng: np.random.Generator,
        period_s: float = TICK_S,
        gui: bool = False,
    ) -> None:
        super().__init__(body, ground, rng, period_s)
        self.client = client = Client(period_s, LEAST_PHYSICS_HZ, gui)
        client.setGravity(0, 0, -GRAVITY_M_PER_S2)
        client.aim_camera(8 * body.shoulder_x_m, pitch_deg=-20)
        floor = client.createMultiBody(0, client.createCollisionShape(client.GEOM_PLANE))
        client.set_layers(floor, BASE_LINK, FLOOR, ROBOT)
        client.set_friction(floor, BASE_LINK, 1.0)

        self._id, links = client.load("stumpy.urdf", _dimensions(body))
        self._axle, self._servos = links["wheels"], (links["upper_arm"], links["forearm"])
        self._frictions = {
            BASE_LINK: AT.skid_friction,
            links["wheels"]: AT.wheel_friction,
            links["forearm"]: AT.tip_friction,
        }
        for link in self._frictions:
            client.set_layers(self._id, link, ROBOT, FLOOR)
        self.set_down()

    def close(self) -> None:
        self.client.close()

    def true_x_m(self) -> float:
        axle = self.client.getLinkState(self._id, self._axle, computeForwardKinematics=True)
        return float(axle[0][0])

    def _true_sample(self) -> Sample:
        joints = self.client.getJointStates(self._id, (*self._servos, self._axle))
        shoulder_rad, elbow_rad, wheel_rad = (joint[0] for joint in joints)
        travel_m = wheel_rad * self._body.wheel_radius_m
        return Sample(self.client.time_s, Angles(shoulder_rad, elbow_rad), travel_m)

    def _turn_to(self, angles: Angles, now: Angles) -> None:
        speeds_rad_per_s = np.subtract(angles, now) / self.period_s
        self.client.run_motors(
            self._id, self._servos, speeds_rad_per_s.tolist(), self._body.servo_torque_n_m
        )
        self.client.step()

    def redraw(self) -> None:
        super().redraw()
        self._build_as_drawn()

    def _build_as_drawn(self) -> None:
        drawn = self.flaws.draws.drawn.tolist()
        if self.flaws.draws.vary:
            self.client.weigh(self._id, drawn[AT.mass_kg])
        for link, place in self._frictions.items():
            self.client.set_friction(self._id, link, drawn[place])

    def _place(self, angles: Angles) -> None:
        """Let the robot come to rest from just above the floor."""
        self._build_as_drawn()
        for servo, angle_rad in zip(self._servos, angles, strict=True):
            self.client.resetJointState(self._id, servo, angle_rad)
        _, tip_z_m = self._body.tip_m(angles)
        self.client.place(self._id, 0, 0, self._body.wheel_radius_m + max(0, -tip_z_m), 0)
        for _ in range(math.ceil(LANDING_S / self.period_s)):
            now = self._true_sample().angles
            self._turn_to(angles if self._enabled else now, now)


def _dimensions(body: Body) -> dict[str, float]:
    part_kg = PART_SHARE * middle(body.mass_kg)
    body_kg = middle(body.mass_kg) - 3 * part_kg
    tip_radius_m = body.forearm_m / 80
    lengths_m = {
        "length": body.shoulder_x_m,
        "height": body.shoulder_z_m,
        "upper_arm": body.upper_arm_m,
        "forearm": body.forearm_m,
    }
    return {
        **lengths_m,
        **{f"half_{name}": length_m / 2 for name, length_m in lengths_m.items()},
        "wheel_radius": body.wheel_radius_m,
        "skid_radius": body.shoulder_z_m / 8,
        "tip_radius": tip_radius_m,
        "tip_x": body.forearm_m - tip_radius_m,
        "body_mass": body_kg,
        "part_mass": part_kg,
        "body_inertia": body_kg * (body.shoulder_x_m**2 + body.shoulder_z_m**2) / 12,
        "wheel_inertia": part_kg * body.wheel_radius_m**2 / 2,
        "upper_arm_inertia": part_kg * body.upper_arm_m**2 / 12,
        "forearm_inertia": part_kg * body.forearm_m**2 / 12,
    }
