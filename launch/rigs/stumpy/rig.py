"""Stumpy, the crawler."""

from typing import Any

import numpy as np

from trundle.controllers.stumpy.catalogue import CONTROLLERS
from trundle.controllers.stumpy.task import TASK
from trundle.drivers.mock.stumpy import MockStumpy, StumpyScript
from trundle.launch.rigs.rig import Outcome, RobotRig, Scene
from trundle.launch.rigs.stumpy.pictures import StumpyPictures
from trundle.robot import Clock
from trundle.robot.limits import Limits
from trundle.robot.stumpy import Body, Crawler, Move, StumpyRobot
from trundle.sim.bullet.stumpy import BulletStumpy
from trundle.sim.fast.stumpy.crawler import PlanarCrawler
from trundle.sim.fast.stumpy.dragging import FlawedStumpy, flawed_stumpy
from trundle.sim.fast.stumpy.gait import best_gait_m_per_move
from trundle.sim.fast.stumpy.kinematic import KinematicStumpy, kinematic_stumpy
from trundle.sim.stumpy.crawler import TICK_S
from trundle.sim.stumpy.ground import Ground

SCORE = Outcome("score", "m forward per 100 moves", "forward_m", "steps", 100)


class StumpyRig(RobotRig[Body, Ground, Crawler]):
    name = "stumpy"
    body_settings = Body
    world_settings = Ground
    mock_settings = StumpyScript
    pictures = StumpyPictures
    checks = "trundle.launch.rigs.stumpy.checks:CHECKS"
    calibration = "trundle.launch.rigs.stumpy.calibration:PROCEDURE"
    conformance = "trundle.launch.rigs.stumpy.conformance"
    limits = ("speed_m_per_s", "run_time_s")
    caution = "Clear its way, and keep fingers off the arm: it first jumps to its highest pose."
    task = TASK
    controllers = CONTROLLERS
    unfit = {
        "boxes": "BOXES needs trials that end, to learn from how long they last, "
        "and a crawler never fails"
    }
    training = {"steps": 300, "trial_steps": 100}
    actions = tuple(move.name for move in Move)
    measures = ("forward_m",)
    outcomes = (SCORE,)

    def decision_s(self) -> float:
        body = self.body
        gaps_deg = [*np.diff(body.shoulder_deg), *np.diff(body.elbow_deg)]
        return float(np.mean(gaps_deg)) / body.servo_deg_per_s + body.settle_s

    def model(self, rng: np.random.Generator) -> KinematicStumpy | FlawedStumpy:
        if self.world != Ground():
            return flawed_stumpy(self.body, self.world, rng)
        return kinematic_stumpy(self.body, rng)

    def bullet(
        self, rng: np.random.Generator, gui: bool, period_s: float | None = None
    ) -> BulletStumpy:
        return BulletStumpy(self.body, self.world, rng, gui=gui, period_s=period_s or TICK_S)

    def stand_in(self, rng: np.random.Generator, period_s: float) -> PlanarCrawler:
        return PlanarCrawler(self.body, self.world, rng, period_s)

    def robot(
        self, device: Crawler, clock: Clock, scene: Scene, limits: Limits | None
    ) -> StumpyRobot:
        body = self.body.limited_to(limits) if limits else self.body
        # Behind an emulator the firmware holds the pose, so only a bare simulator can set one.
        set_down = device.set_down if isinstance(device, BulletStumpy) else None
        return StumpyRobot(device, body, clock, scene.true_x_m if scene else None, set_down)

    def mock(self, script: StumpyScript, clock: Clock) -> MockStumpy:
        return MockStumpy(script.travels_m, self.body, clock)

    def truth(self, scene: Scene) -> dict[str, Any]:
        return {"x_m": scene.true_x_m()}

    def exact_scores(self) -> dict[str, float]:
        model = self.model(np.random.default_rng(0))  # Where it starts does not matter.
        if isinstance(model, FlawedStumpy):
            return {}
        return {"best_score": SCORE.scale * best_gait_m_per_move(model.next_poses, model.travels_m)}
