"""Stumpy's device in PyBullet. Its wheels are free, so only the grip of its tip moves it."""

import math

import numpy as np

from trundle.robot.stumpy import Angles, Body, Crawler, Sample
from trundle.sim.bullet.client import BASE_LINK, Client
from trundle.sim.ground import Ground
from trundle.sim.room import GRAVITY_M_PER_S2

LEAST_PHYSICS_HZ = 500
LANDING_S = 1.0
PART_SHARE = 0.05  # Of the whole mass, for the wheels and for each link of the arm.
FLOOR, ROBOT = 1, 2  # Collision groups.


class BulletStumpy(Crawler):
    """Starts at rest in a random pose. Unpowered, its servos are held by their gears."""

    def __init__(
        self,
        body: Body,
        ground: Ground,
        rng: np.random.Generator,
        period_s: float = 0.02,
        gui: bool = False,
    ) -> None:
        self.period_s = period_s
        self._body, self._rng = body, rng
        self._enabled = False
        self.client = client = Client(period_s, LEAST_PHYSICS_HZ, gui)
        client.setGravity(0, 0, -GRAVITY_M_PER_S2)
        client.aim_camera(8 * body.shoulder_x_m, pitch_deg=-20)
        floor = client.createMultiBody(0, client.createCollisionShape(client.GEOM_PLANE))
        client.set_surface(floor, BASE_LINK, 1.0, FLOOR, ROBOT)

        self._id, links = client.load("stumpy.urdf", _dimensions(body))
        self._axle, self._servos = links["wheels"], (links["upper_arm"], links["forearm"])
        for link, friction in (
            (BASE_LINK, ground.skid_friction),
            (links["wheels"], ground.wheel_friction),
            (links["forearm"], ground.tip_friction),
        ):
            client.set_surface(self._id, link, friction, ROBOT, FLOOR)
        self.set_down()

    def drive(self, angles: Angles) -> None:
        now = self.sample().angles
        speeds_rad_per_s = np.subtract(angles if self._enabled else now, now) / self.period_s
        self.client.run_motors(
            self._id, self._servos, speeds_rad_per_s.tolist(), self._body.servo_torque_n_m
        )
        self.client.step()

    def sample(self) -> Sample:
        joints = self.client.getJointStates(self._id, (*self._servos, self._axle))
        shoulder_rad, elbow_rad, wheel_rad = (joint[0] for joint in joints)
        travel_m = wheel_rad * self._body.wheel_radius_m
        return Sample(self.client.time_s, Angles(shoulder_rad, elbow_rad), travel_m)

    def enable(self) -> None:
        self._enabled = True

    def disable(self) -> None:
        self._enabled = False

    def close(self) -> None:
        self.client.close()

    def true_x_m(self) -> float:
        """Return where the axle really is."""
        axle = self.client.getLinkState(self._id, self._axle, computeForwardKinematics=True)
        return float(axle[0][0])

    def set_down(self) -> None:
        """Give the arm a random pose, and let the robot come to rest from just above the floor."""
        grid = self._body.grid()
        angles = self._body.angles(grid.pose(int(self._rng.integers(grid.poses()))))
        for servo, angle_rad in zip(self._servos, angles, strict=True):
            self.client.resetJointState(self._id, servo, angle_rad)
        _, tip_z_m = self._body.tip_m(angles)
        self.client.place(self._id, 0, 0, self._body.wheel_radius_m + max(0, -tip_z_m), 0)
        for _ in range(math.ceil(LANDING_S / self.period_s)):
            self.drive(angles)


def _dimensions(body: Body) -> dict[str, float]:
    part_kg = PART_SHARE * body.mass_kg
    body_kg = body.mass_kg - 3 * part_kg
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
