"""The cart-pole's device in PyBullet."""

import numpy as np

from trundle.robot.cartpole import Body, State
from trundle.robot.ranges import middle
from trundle.sim.bullet.client import Client
from trundle.sim.cartpole.cart import SimulatedCart
from trundle.sim.cartpole.track import Track

LEAST_PHYSICS_HZ = 500
UNREACHED_M_PER_S = 100.0  # A motor sent to this speed gives its whole force, like a plain push.


class BulletCart(SimulatedCart):
    """A sliding cart and a hinged rod. Its fine steps are closer to true motion than `fast`."""

    def __init__(
        self,
        body: Body,
        track: Track,
        rng: np.random.Generator,
        gui: bool = False,
        period_s: float | None = None,
    ) -> None:
        super().__init__(body, track, rng, period_s or body.period_s)
        self.client = Client(self.period_s, LEAST_PHYSICS_HZ, gui)
        self.client.setGravity(0, 0, -track.gravity_m_per_s2)
        self.client.aim_camera(3.5, pitch_deg=-10)
        length_m, pole_mass_kg = 2 * body.pole_half_length_m, middle(body.pole_mass_kg)
        self._rig, links = self.client.load(
            "cartpole.urdf",
            {
                "cart_mass_kg": middle(body.cart_mass_kg),
                "pole_mass_kg": pole_mass_kg,
                "half_length_m": body.pole_half_length_m,
                "length_m": length_m,
                "pole_inertia_kg_m2": pole_mass_kg * length_m**2 / 12,
            },
        )
        self._joints = links["cart"], links["pole"]
        self._state = State(0.0, 0.0, 0.0, 0.0)

    def advance(self, force_n: float, friction_n_m: float, duration_s: float) -> None:
        self.client.retime(duration_s)
        # A force applied directly would last for only the first substep.
        speed_m_per_s = UNREACHED_M_PER_S if force_n > 0 else -UNREACHED_M_PER_S
        self.client.run_motors(self._rig, self._joints[:1], [speed_m_per_s], abs(force_n))
        if self._flawed:
            self.client.run_motors(self._rig, self._joints[1:], [0.0], abs(friction_n_m))
        self.client.step()
        self._read_joints()

    def true_state(self) -> State:
        return self._state

    def place(self, state: State) -> None:
        cart, pole = self._joints
        self.client.resetJointState(self._rig, cart, state.position_m, state.velocity_m_per_s)
        self.client.resetJointState(self._rig, pole, state.angle_rad, state.rate_rad_per_s)
        self._read_joints()

    def close(self) -> None:
        self.client.close()

    def _read_joints(self) -> None:
        cart, pole = self.client.getJointStates(self._rig, self._joints)
        self._state = State(cart[0], cart[1], pole[0], pole[1])

    def _weigh(self, cart_mass_kg: float, pole_mass_kg: float) -> None:
        self.client.weigh(self._rig, cart_mass_kg, self._joints[:1])
        self.client.weigh(self._rig, pole_mass_kg, self._joints[1:])
