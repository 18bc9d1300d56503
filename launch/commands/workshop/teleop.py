"""Driving by hand: a controller that does what the keys say, on the same loop as any other."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from trundle.controllers.contract import Ending, Recipe, Transition
from trundle.launch.commands.workshop.checks import checks_for
from trundle.launch.config.config import MOST_STEPS, Chosen, Config, Training
from trundle.launch.loop.tally import Goal
from trundle.launch.running.job import Job
from trundle.launch.running.operator import Operator, Status
from trundle.robot.settings import Settings

QUIT = "q"

Keys = Callable[[], str]  # Gives the next key, or "" if there is none yet. It waits only briefly.


class Hand:
    """The controller. It takes the action of the latest key."""

    def __init__(self) -> None:
        self.action = 0

    def act(self, observation: Any, explore: bool) -> int:
        return self.action

    def learn(self, transition: Transition[Any, int]) -> None:
        pass

    def end_trial(self, ending: Ending) -> None:
        pass


class Pilot(Operator):
    """Allows one decision for each key, and shows what came of it."""

    def __init__(self, config: Config, keys: Keys, operator: Operator) -> None:
        self.hand = Hand()
        self._keys = keys
        self._operator = operator
        self._actions = checks_for(config.rig).keys
        names = [f"{key} {config.rig.actions[action]}" for key, action in self._actions.items()]
        self._legend = f"Keys: {', '.join(names)}. {QUIT} quits."
        self._line: Callable[[], str] | None = None
        self._moved = False

    def say(self, message: str) -> None:
        self._operator.say(message)

    def confirms(self, notice: str) -> bool:
        return self._operator.confirms(notice)

    @contextmanager
    def watching(self, status: Status) -> Iterator[None]:
        self._line = status.line
        self.say(self._legend)
        yield

    def allows(self) -> int | None:
        if self._moved and self._line:
            self.say(self._line().partition("\n")[0])  # The decision, without the link's health.
        key = self._keys().lower()
        self._moved = key in self._actions
        self.hand.action = self._actions.get(key, self.hand.action)
        return None if key == QUIT else int(self._moved)


def by_hand(config: Config, seed: int, keys: Keys, operator: Operator, out: Path | None) -> Job:
    """Return the job of driving for one trial after another, each as long as the task allows."""
    pilot = Pilot(config, keys, operator)
    recipe = Recipe(Settings, lambda problem, rng, settings: pilot.hand)
    config = replace(
        config,
        controller=Chosen("teleop", recipe, Settings()),
        train=Training(steps=MOST_STEPS, trial_steps=MOST_STEPS),
    )
    return Job(config, seed, False, Goal(), pilot, out, by_hand=True)
