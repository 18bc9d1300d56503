"""Takes moments of a run, in three stages, so that the control thread need do only the first."""

import math
import time
from copy import deepcopy
from types import SimpleNamespace
from typing import Any, NamedTuple

from trundle.controllers.insight import Appraisal, insight
from trundle.launch.reports.reels import action_name
from trundle.launch.view.messages import Bar, Moment
from trundle.launch.view.subject import Subject
from trundle.robot.interface import World

MOST_BARS = 10
MOST_CHARACTERS = 400  # Of a reading that is shown as text.
SLOW_SHARE, SLOW_IN_A_ROW = 0.25, 3  # Of a decision's time; and how often that may be exceeded.
TOO_SLOW = None, "its values take too long to work out, beside a loop in real time"


class Shot(NamedTuple):
    """What the next step would change."""

    reading: Any
    observation: Any
    truth: dict[str, Any] | None
    health: dict[str, float]
    trial: int
    step: int
    driver: str | None  # Under the guard.


class Camera:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._rig = rig = subject.job.config.rig
        self._pictures = rig.pictures(rig)
        real_time = subject.job.in_real_time
        self._slow_s = SLOW_SHARE * rig.decision_s() if real_time else math.inf
        self._slow_in_a_row = 0

    def shoot(self, world: World[Any], acts: bool) -> Shot:
        """Call this on the control thread. Between trials, nothing `acts` on the reading."""
        _, agent, connection, tally, guard, _ = self._subject
        reading, scene = world.read(), connection.scene or connection.model
        # These may hold a model's own arrays.
        reading, observation = deepcopy((reading, agent.task.observe(reading) if acts else None))
        truth, health = scene and self._rig.truth(scene), connection.robot.health()
        driver = guard.ledger.driver if guard else None
        return Shot(reading, observation, truth, health, tally.trials() + 1, tally.steps(), driver)

    def appraise(self, shot: Shot) -> Appraisal:
        """Call this before the step is learned from, to get the values that decided it."""
        if self._slow_in_a_row >= SLOW_IN_A_ROW:
            return TOO_SLOW
        job, (_, controller, problem), _, _, guard, _ = self._subject
        explore = job.learning
        if guard and shot.driver != "learner":
            controller, explore = guard.spare, False
        started_s = time.thread_time()
        seen = insight(controller, shot.observation, problem, self._rig.actions, explore)
        slow = time.thread_time() - started_s > self._slow_s  # It holds the interpreter's lock.
        self._slow_in_a_row = self._slow_in_a_row + 1 if slow else 0
        return seen.values, seen.reason if seen.values is None else seen.measure

    def still(self, shot: Shot) -> Moment:
        """Show the world alone."""
        sketch = self._pictures.sketch(shot.reading, shot.truth)
        driver = f", driver: {shot.driver}" if shot.driver else ""
        return Moment(
            sketch or str(shot.reading)[:MOST_CHARACTERS],
            f"trial {shot.trial:,}, decision {shot.step + 1:,}{driver}",
            ", ".join(f"{name} {round(n, 3):.10g}" for name, n in shot.health.items() if n),
        )

    def explained(self, shot: Shot, appraisal: Appraisal, chosen: Any) -> Moment:
        rig, problem = self._rig, self._subject.agent.problem
        as_it_was = SimpleNamespace(appraise=lambda *_: appraisal)
        seen = insight(as_it_was, shot.observation, problem, rig.actions, chosen=chosen)
        values = seen.values or ()
        best = sorted(range(len(values)), key=lambda n: (n != seen.action, -values[n]))[:MOST_BARS]
        return self.still(shot)._replace(
            behaviour=seen.behaviour,
            action=action_name(rig, chosen),
            reason=seen.reason,
            measure=seen.measure,
            bars=[Bar(action_name(rig, n), values[n], n == seen.action) for n in sorted(best)],
        )
