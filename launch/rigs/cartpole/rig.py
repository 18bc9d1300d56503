"""The cart-pole."""

from typing import Any

import numpy as np

from trundle.controllers.cartpole.catalogue import CONTROLLERS
from trundle.controllers.cartpole.task import TASK
from trundle.drivers.mock.cartpole import MockCartPole, Script
from trundle.launch.rigs.cartpole.pictures import CartPolePictures
from trundle.launch.rigs.cartpole.spaces import cart_pole_spaces
from trundle.launch.rigs.rig import Outcome, RobotRig
from trundle.launch.rigs.spaces import Spaces
from trundle.robot import Clock
from trundle.robot.cartpole import Body, Cart, CartPoleRobot, Push
from trundle.robot.limits import Limits
from trundle.sim.bullet.cartpole import BulletCart
from trundle.sim.cartpole.track import Track
from trundle.sim.fast.cartpole.cart import EulerCart
from trundle.sim.fast.cartpole.model import CartPoleModel, FlawedCartPole, cart_pole_model


class CartPoleRig(RobotRig):
    name = "cartpole"
    body_settings = Body
    world_settings = Track
    mock_settings = Script
    pictures = CartPolePictures
    checks = "trundle.launch.rigs.cartpole.checks:KIT"
    calibration = "trundle.launch.rigs.cartpole.calibration:KIT"
    conformance = "trundle.launch.rigs.cartpole.conformance"
    task = TASK
    controllers = CONTROLLERS
    training = {"trials": 1000, "hold_trials": 1, "trial_steps": 10_000}
    solvable = True
    actions = tuple(push.name for push in Push)
    measures = ("end_offset_m",)
    outcomes = (Outcome("score", "steps survived", "steps", "trials"),)

    def decision_s(self) -> float:
        body: Body = self.body
        return body.period_s

    def model(self, rng: np.random.Generator) -> CartPoleModel | FlawedCartPole:
        return cart_pole_model(self.body, self.world, rng)

    def bullet(self, rng: np.random.Generator, gui: bool, **timing: float) -> BulletCart:
        return BulletCart(self.body, self.world, rng, gui, **timing)

    def stand_in(self, rng: np.random.Generator, period_s: float) -> EulerCart:
        return EulerCart(self.body, self.world, rng, period_s)

    def robot(self, device: Cart, clock: Clock, scene: Any, limits: Limits | None) -> CartPoleRobot:
        return CartPoleRobot(device, self.body, clock)

    def spaces(self, task: Any) -> Spaces:
        return cart_pole_spaces(self.body, task)

    def mock(self, script: Script, clock: Clock) -> MockCartPole:
        return MockCartPole(script.cues, self.body, clock)

    def truth(self, scene: Any) -> dict[str, Any]:
        return {name: float(value) for name, value in scene.true_state()._asdict().items()}
