"""The box-pusher."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from trundle.controllers.contract import Recipe
from trundle.controllers.pusher.catalogue import CONTROLLERS
from trundle.controllers.pusher.task import TASK
from trundle.drivers.guardian.base import GuardedBase
from trundle.drivers.mock.pusher import MockPusher, Script
from trundle.launch.rigs.pusher.pictures import PusherPictures
from trundle.launch.rigs.pusher.spaces import pusher_spaces
from trundle.launch.rigs.rig import Outcome, RobotRig, Scene
from trundle.launch.rigs.spaces import Spaces
from trundle.robot import Clock
from trundle.robot.limits import KEYS, Limits
from trundle.robot.pusher import Base, Body, Move, PusherRobot
from trundle.robot.pusher.progress import progress
from trundle.robot.ranges import highest
from trundle.robot.settings import Settings
from trundle.sim.bullet.pusher.base import BulletBase
from trundle.sim.fast.pusher.base import PlanarBase
from trundle.sim.fast.pusher.model import PlanarPusher, WithoutEncoders, planar_pusher
from trundle.sim.pusher.base import TICK_S
from trundle.sim.pusher.floor import places, plan
from trundle.sim.pusher.room import Room


class PusherRig(RobotRig[Body, Room, Base]):
    name = "pusher"
    body_settings = Body
    world_settings = Room
    mock_settings = Script
    pictures = PusherPictures
    checks = "trundle.launch.rigs.pusher.checks:CHECKS"
    calibration = "trundle.launch.rigs.pusher.calibration:PROCEDURE"
    conformance = "trundle.launch.rigs.pusher.conformance"
    leased = GuardedBase
    limits = KEYS
    caution = "Clear its way, and see that its cable is not wound."
    task = TASK
    controllers = CONTROLLERS
    training = {"steps": 2000, "trial_steps": 100}
    actions = tuple(move.name for move in Move)
    measures = ("path_m", "net_m")
    outcomes = (
        Outcome("score", "m of box path per 100 decisions", "path_m", "steps", 100),
        Outcome("net_m", "m net", "net_m", "steps", 100),
    )

    def __init__(self, body: Body, world: Room) -> None:
        super().__init__(body, world)
        plan(world, body, np.random.default_rng(0))  # Refuses a crowded room, on any backend.
        if highest(world.sonar_blind_m) > 0:
            self.task = TASK.with_defaults(hold_near=True)

    def task_for(self, meaning: Mapping[str, Any]) -> Recipe:
        """A policy sees the NEAR bits that it learned with, whatever this world's blind zone."""
        return TASK.with_defaults(hold_near=bool(meaning.get("task.hold_near")))

    def decision_s(self) -> float:
        body = self.body
        ramps_s = body.speed_m_per_s / body.acceleration_m_per_s2
        return body.step_m / body.speed_m_per_s + ramps_s

    def model(self, rng: np.random.Generator) -> PlanarPusher | WithoutEncoders:
        pusher = planar_pusher(self.body, self.world, rng)
        return pusher if self.body.encoders else WithoutEncoders(pusher, progress(self.body))

    def bullet(
        self, rng: np.random.Generator, gui: bool, period_s: float | None = None
    ) -> BulletBase:
        return BulletBase(self.body, self.world, rng, gui=gui, period_s=period_s or TICK_S)

    def stand_in(self, rng: np.random.Generator, period_s: float) -> PlanarBase:
        return PlanarBase(self.body, self.world, rng, period_s)

    def robot(self, device: Base, clock: Clock, scene: Scene, limits: Limits | None) -> PusherRobot:
        return PusherRobot(device, self.body, clock, scene, limits)

    def spaces(self, task: Settings) -> Spaces:
        return pusher_spaces(self.body)

    def mock(self, script: Script, clock: Clock) -> MockPusher:
        return MockPusher(script.cues, self.body, clock)

    def truth(self, scene: Scene) -> dict[str, Any]:
        return places(scene.floor)

    def runs_down(self, on_hardware: bool) -> bool:
        return on_hardware or self.world.resets != "each-trial"

    def with_fresh_starts(self) -> Self:
        return self.with_world(resets="each-trial") if self.runs_down(on_hardware=False) else self

    def put_back(self, scene: Scene) -> bool:
        if self.world.resets != "when-asked":
            return False
        scene.floor.put_back()
        return True
