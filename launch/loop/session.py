"""Runs one loop on one robot, from arming to the stop, in slices between which it can be ended."""

import time
from collections.abc import Callable
from typing import Any

from trundle.controllers import Ending
from trundle.launch.loop.journal import Journal
from trundle.launch.loop.loop import Loop
from trundle.launch.loop.operator import Operator
from trundle.launch.loop.signals import Signals
from trundle.launch.loop.tally import Goal
from trundle.robot import Robot
from trundle.robot.errors import Halted
from trundle.robot.kernel import native

SLICE_S = 0.1


class Session:
    def __init__(
        self,
        loop: Loop,
        robot: Robot[Any],
        journal: Journal,
        operator: Operator,
        signals: Signals,
    ) -> None:
        self._loop = loop
        self._compiled = native(loop)
        self._robot = robot
        self._journal = journal
        self._operator = operator
        self._signals = signals
        self._between_trials: Callable[[], None] | None = (
            getattr(loop.controller, "between_trials", None) if loop.learning else None
        )

    def run(self, goal: Goal, run_time_s: float, after_slice: Callable[[], None]) -> None:
        """Arm, then go on until the goal is reached or the time is up."""
        tally, slice_steps = self._loop.tally, 1
        self._compiled.run(Goal(steps=0))  # Compiles, while a signal can still break in.
        with self._signals.deferred():
            self._robot.arm()
            while not tally.reached(goal):
                self._signals.check()
                if run_time_s <= 0:
                    self._operator.say(
                        "Stopped at limits.run_time_s. To go on, give --resume and the same --port."
                    )
                    break
                if (allowed := self._operator.allows()) is None:
                    break
                slice_steps = min(slice_steps, allowed)
                steps_before, started_s = tally.steps(), time.monotonic()
                try:
                    self._run_slice(goal, slice_steps)
                except Halted:
                    self._signals.check()
                    self._pause()
                    continue
                took_s = time.monotonic() - started_s
                run_time_s -= took_s
                affordable = (tally.steps() - steps_before) * SLICE_S / max(took_s, 1e-6)
                slice_steps = max(1, min(int(affordable), 4 * slice_steps))
                after_slice()

    def interrupt_trial(self) -> None:
        """End the trial under way, so that nothing is learned across the gap."""
        if self._loop.tally.trial_steps():
            self._loop.end_trial(Ending.INTERRUPTED)
            if self._between_trials:
                self._between_trials()

    def _run_slice(self, goal: Goal, steps: int) -> None:
        if not steps:
            self._robot.idle()
            return
        goal = goal._replace(steps=min(self._loop.tally.steps() + steps, goal.steps))
        trials_before = self._loop.tally.trials()
        self._compiled.run(
            goal._replace(trials=trials_before + 1) if self._between_trials else goal
        )
        if self._between_trials and self._loop.tally.trials() > trials_before:
            self._between_trials()

    def _pause(self) -> None:
        self._robot.disarm()
        self._journal.event("pause")
        self.interrupt_trial()
        self._operator.paused()
        while not self._operator.resumes():
            self._signals.check()
            self._robot.idle()
        self._robot.arm()
