"""Runs a job under the live view: obeys its buttons, keeps its pace, and takes its moments."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from trundle.launch.loop.loop import Loop
from trundle.launch.loop.runner import Runs
from trundle.launch.loop.tally import Goal
from trundle.launch.running.stage import Stage
from trundle.launch.view.bulletin import Bulletin
from trundle.launch.view.camera import Camera, Shot
from trundle.launch.view.controls import Controls
from trundle.launch.view.pace import Pace
from trundle.robot.errors import Halted
from trundle.robot.interface import World

WATCHED_PERIOD_S, UNWATCHED_PERIOD_S = 0.05, 1.0  # Between moments.
MOST_SHARE = 0.2  # Of a simulation's time, that taking them may use.


class ViewedRunner:
    """Wraps the runner that `build` makes of the loop."""

    def __init__(
        self,
        stage: Stage,
        loop: Loop,
        build: Callable[[Loop], Runs],
        *,
        controls: Controls,
        bulletin: Bulletin,
        pace: Pace,
    ) -> None:
        self._controls, self._bulletin, self._pace = controls, bulletin, pace
        self._stage, self._world, self._camera = stage, loop.world, Camera(stage, loop.world)
        self._decision_s = stage.job.config.rig.decision_s()
        self._first_step = stage.tally.steps()
        self._due_s = 0.0
        self._shot: Shot | None = None  # It waits for the action that will be chosen.
        # A loop that is compiled whole cannot call out. Its action is read after the step.
        self._fused = loop.world is stage.connection.model
        tapped = _Tapped(loop.world, self._post_decision)
        self._runner = build(loop if self._fused else loop._replace(world=tapped))

    def compile(self) -> None:
        connection = self._stage.connection
        self._bulletin.begin(self._stage)
        self._runner.compile()
        if not self._stage.job.in_real_time:
            self._controls.await_page()
        if not connection.model:  # A model has no motors, and is stopped between slices.
            self._controls.halt = connection.robot.halt
        self._controls.check()  # Arming comes next.
        self._bulletin.state = "running"

    def reached(self, goal: Goal) -> bool:
        if reached := self._runner.reached(goal):
            self._shoot(decision=False)
        return reached

    def advance(self, goal: Goal, steps: int) -> None:
        controls = self._controls
        controls.check()
        if controls.wants_pause:
            raise Halted("Pause was pressed in the live view.")
        if controls.pages and self._stage.job.in_real_time:
            steps = 1  # Moments are taken between slices.
        elif controls.pages:
            steps = self._pace.allows(steps, controls.speed, self._decision_s)
        try:
            if steps and time.monotonic() >= self._due_s:
                steps -= self._step_in_view(goal)
            if steps and not self._runner.reached(goal):
                self._runner.advance(goal, steps)
        except Halted:
            controls.check()
            raise

    def interrupt_trial(self) -> None:
        self._runner.interrupt_trial()

    def _step_in_view(self, goal: Goal) -> int:
        """Return how many steps were taken: one, unless the guard had something else to do."""
        tally = self._stage.tally
        steps_before = tally.steps()
        self._shoot(decision=bool(tally.trial_steps()))
        try:
            self._runner.advance(goal, 1)
            if self._fused and tally.steps() > steps_before:
                self._post_decision(self._world.read().action)
        finally:
            self._shot = None
        return tally.steps() - steps_before

    def _shoot(self, decision: bool) -> None:
        unread = self._stage.tally.steps() == self._first_step  # Reading may reset a new robot.
        if unread or self._bulletin.blind or self._controls.lost:
            return
        started_s = time.monotonic()
        with self._bulletin.harmless():
            if decision:
                self._shot = self._camera.shoot_decision()
            else:
                self._bulletin.post(partial(self._camera.still, self._camera.shoot()))
        period_s = WATCHED_PERIOD_S if self._controls.pages else UNWATCHED_PERIOD_S
        self._due_s = started_s + max(period_s, (time.monotonic() - started_s) / MOST_SHARE)

    def _post_decision(self, chosen: Any) -> None:
        if self._shot:
            self._bulletin.post(partial(self._camera.explained, self._shot, chosen))


class _Tapped:
    """A world that tells of each action before it takes it."""

    def __init__(self, world: World[Any], tell: Callable[[Any], None]) -> None:
        self._world, self._tell = world, tell

    def reset(self) -> Any:
        return self._world.reset()

    def read(self) -> Any:
        return self._world.read()

    def step(self, action: Any) -> Any:
        self._tell(action)
        return self._world.step(action)

    def measures(self) -> tuple[float, ...]:
        return self._world.measures()
