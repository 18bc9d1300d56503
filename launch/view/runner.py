"""Runs a job under the live view: obeys its buttons, keeps its pace, and takes its moments."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from trundle.launch.loop.loop import Loop
from trundle.launch.loop.runner import Runs
from trundle.launch.loop.tally import Goal
from trundle.launch.view.camera import Camera
from trundle.launch.view.messages import Moment
from trundle.launch.view.subject import Subject
from trundle.robot.errors import Halted
from trundle.robot.interface import World

if TYPE_CHECKING:
    from trundle.launch.view.view import View

WATCHED_PERIOD_S, UNWATCHED_PERIOD_S = 0.05, 1.0  # Between moments.
REST_PER_WORK = 4  # So that moments take a fifth of a simulation's time at most.


class ViewedRunner:
    """Wraps the runner that `build` makes of the loop."""

    def __init__(
        self, view: "View", subject: Subject, loop: Loop, build: Callable[[Loop], Runs]
    ) -> None:
        self._view, self._controls, self._bulletin = view, view.controls, view.bulletin
        self._subject, self._world, self._camera = subject, loop.world, Camera(subject)
        self._real_time = subject.job.in_real_time
        self._decision_s = subject.job.config.rig.decision_s()
        self._pace = view.paces[subject.job.learning]
        self._due_s = 0.0
        # A loop that is compiled whole cannot call out, so it is stopped and looked at instead.
        self._fused = loop.world is subject.connection.model
        tapped = _Tapped(loop.world, self._before_step)
        self._runner = build(loop if self._fused else loop._replace(world=tapped))

    def compile(self) -> None:
        connection = self._subject.connection
        self._bulletin.begin(self._subject)
        self._runner.compile()
        if not self._real_time:
            self._view.await_page()
        if not connection.model:  # A model has no motors, and is stopped between slices.
            self._controls.halt = connection.robot.halt
        self._controls.check()  # Arming comes next.
        self._bulletin.state = "running"

    def reached(self, goal: Goal) -> bool:
        return self._runner.reached(goal)

    def advance(self, goal: Goal, steps: int) -> None:
        controls = self._controls
        controls.check()
        if controls.wants_pause:
            raise Halted("Pause was pressed in the live view.")
        if controls.pages and not self._real_time:
            steps = self._pace.allows(steps, controls.speed, self._decision_s)
        try:
            if steps and self._fused and self._due():
                steps -= self._step_in_view(goal)
            if steps and not self._runner.reached(goal):
                self._runner.advance(goal, steps)
        except Halted:
            controls.check()
            raise

    def interrupt_trial(self) -> None:
        self._runner.interrupt_trial()

    def _before_step(self, chosen: Any) -> None:
        if not self._due():
            return
        camera, started_s = self._camera, time.monotonic()
        with self._bulletin.harmless():
            shot = camera.shoot(self._world, acts=True)
            if self._real_time:  # The rest is done on another thread, while the robot moves.
                self._post(lambda: camera.explained(shot, camera.appraise(shot), chosen), started_s)
            else:
                appraisal = camera.appraise(shot)
                self._post(lambda: camera.explained(shot, appraisal, chosen), started_s)

    def _step_in_view(self, goal: Goal) -> int:
        """Take one step of a fused loop, and show it. Return how many were taken."""
        camera, tally, started_s = self._camera, self._subject.tally, time.monotonic()
        shot = appraisal = None
        with self._bulletin.harmless():
            shot = camera.shoot(self._world, acts=bool(tally.trial_steps()))
            appraisal = camera.appraise(shot) if tally.trial_steps() else None
        steps_before = tally.steps()
        self._runner.advance(goal, 1)
        taken = tally.steps() - steps_before  # The guard may have had other things to do.
        if shot and appraisal and taken:
            chosen = self._world.read().action
            self._post(lambda: camera.explained(shot, appraisal, chosen), started_s)
        elif shot:
            self._post(lambda: camera.still(shot), started_s)
        return taken

    def _due(self) -> bool:
        return time.monotonic() >= self._due_s and not (self._bulletin.blind or self._controls.lost)

    def _post(self, develop: Callable[[], Moment], started_s: float) -> None:
        self._bulletin.post(develop)
        now_s = time.monotonic()
        period_s = WATCHED_PERIOD_S if self._controls.pages else UNWATCHED_PERIOD_S
        self._due_s = now_s + max(period_s, REST_PER_WORK * (now_s - started_s))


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
