"""Runs one loop on one robot, from arming to the stop, in slices between which it can be ended."""

import time
from collections.abc import Callable
from typing import Any

from trundle.launch.loop.runner import Runs
from trundle.launch.loop.tally import Goal, Tally
from trundle.launch.running.journal import Journal
from trundle.launch.running.operator import Operator
from trundle.launch.running.signals import Signals
from trundle.launch.storage.messages import WHILE_IDLE
from trundle.robot import Robot
from trundle.robot.errors import Halted
from trundle.sim.fast import FastRobot

SLICE_S = 0.1
MOST_GROWTH = 4  # Of the steps in a slice, from one to the next.
OUT_OF_TIME = "Stopped at limits.run_time_s. Training can go on with --resume and the same --port."


class Session:
    def __init__(
        self,
        runner: Runs,
        tally: Tally,
        robot: Robot[Any],
        journal: Journal,
        operator: Operator,
        signals: Signals,
    ) -> None:
        self._runner = runner
        self._tally = tally
        self._robot = robot
        self._journal = journal
        self._operator = operator
        self._signals = signals
        self._slice_steps = 1

    def run(self, goal: Goal, run_time_s: float, after_slice: Callable[[], None]) -> None:
        """Arm, then go on until the goal is reached or the time is up."""
        self._runner.compile()  # While a signal can still break in.
        with self._signals.deferred():
            self._robot.arm()
            while not self._runner.reached(goal):
                self._signals.check()
                if run_time_s <= 0:
                    self._operator.say(OUT_OF_TIME)
                    break
                if (allowed := self._operator.allows()) is None:
                    break
                try:
                    run_time_s -= self._take_slice(goal, allowed)
                except Halted:
                    self._signals.check()
                    self._pause("" if allowed else WHILE_IDLE)
                else:
                    after_slice()

    def _take_slice(self, goal: Goal, allowed: int) -> float:
        """Return the seconds that it took, and size the next slice by them."""
        steps_before, started_s = self._tally.steps(), time.monotonic()
        if allowed:
            self._runner.advance(goal, min(self._slice_steps, allowed))
        else:
            self._robot.idle()
        took_s = time.monotonic() - started_s
        affordable = (self._tally.steps() - steps_before) * SLICE_S / max(took_s, 1e-6)
        self._slice_steps = max(1, min(int(affordable), MOST_GROWTH * self._slice_steps))
        return took_s

    def _pause(self, detail: str) -> None:
        self._robot.disarm()
        self._journal.event("pause", detail)
        if not isinstance(self._robot, FastRobot):  # A model's time stands still.
            self._runner.interrupt_trial()
        self._operator.paused()
        while not self._operator.resumes():
            self._signals.check()
            self._robot.idle()
        self._operator.resumed()
        self._robot.arm()
