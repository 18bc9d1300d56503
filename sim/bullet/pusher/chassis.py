"""The box-pusher's body in PyBullet: two driven wheels, casters, a shell and a bumper."""

import math
from collections.abc import Sequence

from trundle.robot.pusher import Body, Odometry
from trundle.robot.pusher.body import BUMPER_REACH_M
from trundle.robot.ranges import middle
from trundle.sim import GRAVITY_M_PER_S2
from trundle.sim.bullet.client import BASE_LINK, Client
from trundle.sim.bullet.pusher.arena import Arena, Layer
from trundle.sim.pusher.base import HALF_TRACK_PER_RADIUS

CREEP_M_PER_S = 0.015  # Braked wheels may creep this fast while Bullet eases a jam apart.
GRIP_PER_DRIVE_FORCE = 3  # So that a blocked robot stalls its wheels, and does not spin them.


class Chassis:
    """Only the wheels move it, and only they say how far it went."""

    def __init__(self, client: Client, body: Body, arena: Arena) -> None:
        self._client = client
        self._solids = arena.solids
        self._radius_m = body.radius_m
        self._bump_arc_cos = math.cos(math.radians(body.bump_arc_deg))
        self._wheel_radius_m = body.radius_m / 4
        self._half_track_m = body.radius_m * HALF_TRACK_PER_RADIUS
        self._drive_force_n = body.drive_force_n
        self._torque_n_m = body.drive_force_n * self._wheel_radius_m
        self._height_m = arena.push_height_m
        self._rolled_m = (0.0, 0.0)  # By each wheel, before the last `place`.

        self._id, links = client.load("pusher.urdf", self._dimensions(body))
        self._wheels = (links["left_wheel"], links["right_wheel"])
        client.set_layers(self._id, BASE_LINK, Layer.ROBOT, Layer.BOX | Layer.FIXTURE)
        for link in (links["casters"], *self._wheels):
            client.set_layers(self._id, link, Layer.ROBOT, Layer.GROUND)
        client.set_friction(self._id, links["casters"], 0.0)
        # The shell hardly rubs up or down, or the solver would lean it on a box, which then drags
        # a tenth more. A zero here would take away its sideways friction too.
        client.changeDynamics(self._id, BASE_LINK, anisotropicFriction=(1, 1, 0.1))

    def weigh(self, mass_kg: float) -> None:
        self._client.weigh(self._id, mass_kg)

    def set_friction(self, face: float, ground: float, mass_kg: float) -> None:
        """Suit the shell and the tyres to the arena's coefficients."""
        self._client.set_friction(self._id, BASE_LINK, face)
        grip = GRIP_PER_DRIVE_FORCE * self._drive_force_n / (mass_kg * GRAVITY_M_PER_S2)
        for wheel in self._wheels:
            self._client.set_friction(self._id, wheel, grip / ground)

    def rolled_m(self) -> tuple[float, float]:
        return self._encoders()[0]

    def place(self, pose: Sequence[float], rolled_m: tuple[float, float]) -> None:
        """Put the robot somewhere, at rest. Its wheels count on from `rolled_m`."""
        x_m, y_m, heading_rad = pose
        self._rolled_m = rolled_m
        self._client.place(self._id, x_m, y_m, self._height_m, heading_rad)
        for wheel in self._wheels:
            self._client.resetJointState(self._id, wheel, 0.0, 0.0)

    def pose(self) -> tuple[float, float, float]:
        return self._client.planar_pose(self._id)

    def drive(self, speed_m_per_s: float, turn_rad_per_s: float) -> None:
        """Set the wheels' speeds, which they keep as far as the drive force lets them."""
        swing_m_per_s = turn_rad_per_s * self._half_track_m
        spins_rad_per_s = (
            (speed_m_per_s - swing_m_per_s) / self._wheel_radius_m,
            (speed_m_per_s + swing_m_per_s) / self._wheel_radius_m,
        )
        # Wheels that pull together share the drive force. Otherwise each may use all of it: on
        # half, a tail against a wall could not skid the tyres, and the robot would be caught.
        pulling_together = abs(speed_m_per_s) > abs(swing_m_per_s)
        torque_n_m = self._torque_n_m / 2 if pulling_together else self._torque_n_m
        self._client.run_motors(self._id, self._wheels, spins_rad_per_s, torque_n_m)

    def odometry(self) -> Odometry:
        (left_m, right_m), fastest_m_per_s = self._encoders()
        return Odometry(
            time_s=self._client.time_s,
            travel_m=(left_m + right_m) / 2,
            heading_rad=(right_m - left_m) / (2 * self._half_track_m),
            moving=fastest_m_per_s > CREEP_M_PER_S,
        )

    def bumper(self, x_m: float, y_m: float, heading_rad: float) -> bool:
        """Say whether anything is within reach of the bumper, whether or not it presses on it."""
        reach_m = self._radius_m + BUMPER_REACH_M
        around = (x_m - reach_m, y_m - reach_m, 0), (x_m + reach_m, y_m + reach_m, reach_m)
        nearby = {body for body, _ in self._client.getOverlappingObjects(*around)}
        for solid in nearby & self._solids:
            for point in self._client.getClosestPoints(self._id, solid, BUMPER_REACH_M, BASE_LINK):
                (away_x, away_y, _), gap_m = point[7:9]
                ahead = -away_x * math.cos(heading_rad) - away_y * math.sin(heading_rad)
                if gap_m < BUMPER_REACH_M and ahead >= self._bump_arc_cos:
                    return True
        return False

    def _encoders(self) -> tuple[tuple[float, float], float]:
        """Return the metres that each wheel has rolled, and the speed of the faster one."""
        left, right = self._client.getJointStates(self._id, self._wheels)
        radius_m, (left_m, right_m) = self._wheel_radius_m, self._rolled_m
        rolled_m = (left_m + left[0] * radius_m, right_m + right[0] * radius_m)
        return rolled_m, max(abs(left[1]), abs(right[1])) * radius_m

    def _dimensions(self, body: Body) -> dict[str, float]:
        mass_kg = middle(body.mass_kg)
        part_mass_kg = mass_kg / 10  # Of each wheel with its motor, and of the casters.
        shell_mass_kg = mass_kg - 3 * part_mass_kg
        axle_z_m = self._wheel_radius_m - self._height_m
        return {
            "radius": body.radius_m,
            "tail": body.tail_m,
            # Without a tail this sphere hides inside the other, and doubles no contact.
            "tail_radius": body.radius_m if body.tail_m else body.radius_m / 2,
            "shell_mass": shell_mass_kg,
            "shell_inertia": shell_mass_kg * body.radius_m**2 / 2,
            "part_mass": part_mass_kg,
            "wheel_radius": self._wheel_radius_m,
            "wheel_inertia": part_mass_kg * self._wheel_radius_m**2,
            "half_track": self._half_track_m,
            "axle_z": axle_z_m,
            "caster_x": body.radius_m - self._wheel_radius_m,
            "front_caster_z": axle_z_m + body.radius_m / 40,
        }
