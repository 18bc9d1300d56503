"""The cart-pole."""

from dataclasses import replace
from typing import Any

import numpy as np

from trundle.controllers.cartpole.catalogue import CONTROLLERS
from trundle.controllers.cartpole.delay import InFlight, foreseeing
from trundle.controllers.cartpole.task import TASK, Balance
from trundle.controllers.contract import Controller, Problem, Task
from trundle.drivers.mock.cartpole import MockCartPole, Script
from trundle.launch.rigs.cartpole.pictures import CartPolePictures
from trundle.launch.rigs.cartpole.spaces import cart_pole_spaces
from trundle.launch.rigs.rig import Outcome, RobotRig, Scene
from trundle.launch.rigs.spaces import Spaces
from trundle.robot import Clock
from trundle.robot.cartpole import Body, Cart, CartPoleRobot, Push
from trundle.robot.limits import Limits
from trundle.robot.settings import Settings
from trundle.sim.bullet.cartpole import BulletCart
from trundle.sim.cartpole.track import Track
from trundle.sim.fast.cartpole.cart import EulerCart
from trundle.sim.fast.cartpole.model import CartPoleModel, FlawedCartPole, cart_pole_model


class CartPoleRig(RobotRig[Body, Track, Cart]):
    name = "cartpole"
    body_settings = Body
    world_settings = Track
    mock_settings = Script
    pictures = CartPolePictures
    checks = "trundle.launch.rigs.cartpole.checks:CHECKS"
    calibration = "trundle.launch.rigs.cartpole.calibration:PROCEDURE"
    conformance = "trundle.launch.rigs.cartpole.conformance"
    caution = "Keep hands off the rail and the belt, and your face clear of the pole."
    task = TASK
    controllers = CONTROLLERS
    training = {"trials": 1000, "hold_trials": 1, "trial_steps": 10_000}
    solvable = True
    actions = tuple(push.name for push in Push)
    measures = ("end_offset_m",)
    outcomes = (Outcome("score", "steps survived", "steps", "trials"),)

    def decision_s(self) -> float:
        return self.body.period_s

    def model(self, rng: np.random.Generator) -> CartPoleModel | FlawedCartPole:
        return cart_pole_model(self.body, self.world, rng)

    def bullet(
        self, rng: np.random.Generator, gui: bool, period_s: float | None = None
    ) -> BulletCart:
        return BulletCart(self.body, self.world, rng, gui, period_s)

    def stand_in(self, rng: np.random.Generator, period_s: float) -> EulerCart:
        return EulerCart(self.body, self.world, rng, period_s)

    def robot(
        self, device: Cart, clock: Clock, scene: Scene, limits: Limits | None
    ) -> CartPoleRobot:
        return CartPoleRobot(device, self.body, clock)

    def spaces(self, task: Settings) -> Spaces:
        return cart_pole_spaces(self.body, task)

    def mock(self, script: Script, clock: Clock) -> MockCartPole:
        return MockCartPole(script.cues, self.body, clock)

    def truth(self, scene: Scene) -> dict[str, Any]:
        return {name: float(value) for name, value in scene.true_state()._asdict().items()}

    def in_flight(self, delay_s: float) -> int:
        return self.body.in_flight(delay_s)

    def delayed(
        self, task: Task[Any], problem: Problem, in_flight: int
    ) -> tuple[Task[Any], Problem]:
        if not isinstance(task, Balance):  # A user's own task observes what it likes.
            return task, problem
        return InFlight(task, np.zeros(in_flight)), replace(problem, in_flight=in_flight)

    def foreseeing(self, controller: Controller[Any, int], task: Task[Any]) -> Controller[Any, int]:
        return foreseeing(controller, task) if isinstance(task, InFlight) else controller

    def settings_for(self, delay_s: float) -> dict[str, float]:
        settings = super().settings_for(delay_s)
        needed = self.body.model_copy(update={"pushes_in_flight": None}).in_flight(delay_s)
        if self.in_flight(delay_s) < needed:  # The launch file fixes too few.
            settings["robot.pushes_in_flight"] = needed
        return settings
