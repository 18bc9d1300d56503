"""Runs one controller's loop a slice at a time, with its plain-Python work between trials."""

from collections.abc import Callable
from typing import Protocol

from trundle.controllers import Ending
from trundle.launch.loop.loop import Loop
from trundle.launch.loop.tally import Goal
from trundle.robot.kernel import native


class Runs(Protocol):
    """What a session drives: a `Runner`, or the guard's pair of them."""

    def compile(self) -> None: ...

    def reached(self, goal: Goal) -> bool: ...

    def advance(self, goal: Goal, steps: int) -> None:
        """Take at most `steps` decisions towards the goal."""

    def interrupt_trial(self) -> None:
        """End the trial under way, so that nothing is learned across the gap."""


class Runner:
    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._compiled = native(loop)
        self._between_trials: Callable[[], None] | None = (
            getattr(loop.controller, "between_trials", None) if loop.learning else None
        )

    def compile(self) -> None:
        self._compiled.run(Goal(steps=0))

    def reached(self, goal: Goal) -> bool:
        return self._loop.tally.reached(goal)

    def advance(self, goal: Goal, steps: int) -> None:
        tally = self._loop.tally
        goal = goal._replace(steps=min(tally.steps() + steps, goal.steps))
        if not self._between_trials:
            self._compiled.run(goal)
            return
        goal = goal._replace(trials=tally.trials() + 1)
        self._compiled.run(goal)
        if tally.trials() == goal.trials:
            self._between_trials()

    def interrupt_trial(self) -> None:
        if self._loop.tally.trial_steps():
            self._loop.end_trial(Ending.INTERRUPTED)
            if self._between_trials:
                self._between_trials()
