"""Takes moments of a run in two halves, so that the control thread need do only the first."""

import math
import time
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

from trundle.controllers.insight import Appraisal, explained, overhear
from trundle.launch.pictures.knowledge import behaviours_followed
from trundle.launch.running.stage import Stage
from trundle.launch.view.messages import Bar, Moment
from trundle.robot.arrays import Role, arrays_in
from trundle.robot.interface import World

MOST_BARS = 10
MOST_CHARACTERS = 400  # Of a reading that is shown as text.
SLOW_SHARE, SLOW_IN_A_ROW = 0.25, 3  # Of a decision's time; and how often that may be exceeded.
TOO_SLOW = None, "its values take too long to work out beside a loop in real time"


class Shot(NamedTuple):
    """What the next step would change."""

    reading: Any
    truth: dict[str, Any] | None
    health: dict[str, float]
    trials: int
    steps: int
    driver: str | None  # Under the guard.
    observation: Any = None
    appraisal: Appraisal | None = None  # In real time, this is left for the second half.


class Camera:
    def __init__(self, stage: Stage, world: World[Any]) -> None:
        self._stage, self._world = stage, world
        self._rig = rig = stage.job.config.rig
        self._pictures = rig.pictures(rig)
        self._behaviours = behaviours_followed(stage.job.config.controller.maker, stage.agent)
        self._learner = _Twin(stage.agent.controller)
        self._frozen = _Twin(stage.guard.spare) if stage.guard else None
        self._slow_s = SLOW_SHARE * rig.decision_s() if stage.job.in_real_time else math.inf
        self._slow_in_a_row = 0

    def shoot(self) -> Shot:
        """Call this on the control thread, between two steps."""
        connection, tally, guard = self._stage.connection, self._stage.tally, self._stage.guard
        scene = connection.scene or connection.model
        return Shot(
            deepcopy(self._world.read()),  # It may hold a model's own arrays.
            self._rig.truth(scene) if scene else None,
            connection.robot.health(),
            tally.trials(),
            tally.steps(),
            guard.ledger.driver if guard else None,
        )

    def shoot_decision(self) -> Shot:
        """Like `shoot`, within a trial, and before the controller acts."""
        shot = self.shoot()
        shot = shot._replace(observation=deepcopy(self._stage.agent.task.observe(shot.reading)))
        self._twin_of(shot).catch_up()
        if self._stage.job.in_real_time:
            return shot
        return shot._replace(appraisal=self._appraise(shot))

    def still(self, shot: Shot) -> Moment:
        """Show the world alone."""
        return Moment(
            self._pictures.sketch(shot.reading, shot.truth) or str(shot.reading)[:MOST_CHARACTERS],
            f"trials {shot.trials:,}, decisions {shot.steps:,}",
            ", ".join(f"{name} {round(n, 3):.10g}" for name, n in shot.health.items() if n),
        )

    def explained(self, shot: Shot, chosen: Any) -> Moment:
        """In real time, call this while the robot moves, before the step is learned from."""
        rig = self._rig
        appraisal = shot.appraisal or self._appraise(shot)
        seen = explained(appraisal, shot.observation, self._behaviours, rig.actions, chosen)
        values = seen.values or ()
        best = sorted(range(len(values)), key=lambda n: (n != seen.action, -values[n]))[:MOST_BARS]
        driver = f" [{shot.driver}]" if shot.driver else ""
        return self.still(shot)._replace(
            place=f"trial {shot.trials + 1:,}, decision {shot.steps + 1:,}{driver}",
            behaviour=seen.behaviour,
            action=rig.action_name(chosen),
            reason=seen.reason,
            measure=seen.measure,
            bars=[Bar(rig.action_name(n), values[n], n == seen.action) for n in sorted(best)],
        )

    def _twin_of(self, shot: Shot) -> "_Twin":
        return self._frozen if self._frozen and shot.driver != "learner" else self._learner

    def _appraise(self, shot: Shot) -> Appraisal:
        if self._slow_in_a_row >= SLOW_IN_A_ROW:
            return TOO_SLOW
        twin = self._twin_of(shot)
        explore = self._stage.job.learning and twin is self._learner
        started_s = time.thread_time()
        appraisal, _ = overhear(twin.controller, shot.observation, explore)
        slow = time.thread_time() - started_s > self._slow_s  # It holds the interpreter's lock.
        self._slow_in_a_row = self._slow_in_a_row + 1 if slow else 0
        return appraisal


class _Twin:
    """Shares what a controller has learned, but has its own memory, since acting changes that."""

    def __init__(self, controller: Any) -> None:
        self._memory = [a for _, a, role in arrays_in(controller) if role is Role.MEMORY]
        self._copies = {id(array): array.copy() for array in self._memory}
        self.controller = self._rebuilt(controller)

    def catch_up(self) -> None:
        for array in self._memory:
            np.copyto(self._copies[id(array)], array)

    def _rebuilt(self, thing: Any) -> Any:
        if isinstance(thing, tuple) and hasattr(thing, "_fields"):
            return type(thing)(*map(self._rebuilt, thing))
        return self._copies.get(id(thing), thing)
