"""The stretch of training or scoring that is on view, and how far it has come."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from trundle.controllers.contract import Agent
from trundle.launch.loop.tally import Tally, columns
from trundle.launch.running.job import Job
from trundle.launch.running.result import learners_own, outcomes_of
from trundle.launch.view.messages import Curve
from trundle.launch.wiring.backends import Connection

if TYPE_CHECKING:
    from trundle.launch.running.guard.guard import Guard

MOST_POINTS = 60


class Subject(NamedTuple):
    """Its methods only read, so any thread may call them."""

    job: Job
    agent: Agent
    connection: Connection
    tally: Tally
    guard: "Guard | None"
    share_done: Callable[[], float]

    def title(self) -> str:
        config, doing = self.job.config, "training" if self.job.learning else "scoring"
        return (
            f"{config.path.stem}, seed {self.job.seed}: "
            f"{doing} {config.controller.name} in {self.connection.where}"
        )

    def curve(self) -> Curve:
        """Return the mean outcome in bins of finished trials, but for the guard's checks."""
        rig, history = self.job.config.rig, columns(self.tally, self.job.columns())
        outcome = (self.job.learning and rig.progress) or rig.outcomes[0]
        if outcome.per == "trials" and self.tally.cut_short():  # It would look like a failure.
            history = {name: column[:-1] for name, column in history.items()}
        own = learners_own(history)
        counts, totals = own[outcome.per], own[outcome.column]
        starts = np.unique(np.linspace(0, len(counts), MOST_POINTS + 1).astype(int))[:-1]
        counts, totals = np.add.reduceat(counts, starts), np.add.reduceat(totals, starts)
        points = np.column_stack([counts.cumsum(), outcome.scale * totals / counts])
        per = "decisions" if outcome.per == "steps" else "trials"
        return Curve(outcome.unit, per, points[np.isfinite(points[:, 1])].tolist())

    def score(self) -> str:
        """Return a frozen policy's score so far, if there is one."""
        if self.job.learning:
            return ""
        history = columns(self.tally, self.job.columns())
        outcomes = outcomes_of(self.job.config.rig.outcomes, history, self.tally.cut_short())
        if "score" not in outcomes:
            return ""
        source = " (estimated from odometry)" * self.job.config.launch.on_hardware
        return f"{outcomes['score']}{source}"
