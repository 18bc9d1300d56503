"""What a task and a controller must offer. Built-in ones and users' own fit the same contract."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np
from pydantic import create_model

from trundle.robot.arrays import Ints, constant
from trundle.robot.settings import Settings

ObservationT = TypeVar("ObservationT")
ActionT = TypeVar("ActionT")
ReadingT = TypeVar("ReadingT")


class Ending(IntEnum):
    """Why a trial ended."""

    FAILED = 0
    TRUNCATED = 1  # At its time limit. That is no failure: the future still counts.
    INTERRUPTED = 2  # By a pause, a fault or the end of the run.


class Transition(NamedTuple, Generic[ObservationT, ActionT]):
    """One decision and what came of it. It never spans a reset, a pause or a fault."""

    before: ObservationT
    action: ActionT  # The one that the robot really applied.
    reward: float
    after: ObservationT
    failed: bool


class Numbered(NamedTuple, Generic[ReadingT]):
    """The observation of a task that has no behaviours."""

    reading: ReadingT
    state: int


class Symmetry(NamedTuple):
    """The mirror image of each state, and of each action."""

    states: Ints
    actions: Ints


@dataclass(frozen=True)
class Problem:
    """What a controller is told when it is built."""

    actions: int
    states: int  # Each observation's `state` is below this.
    behaviours: tuple[str, ...]  # Highest priority first. There may be none.
    body: Any  # The launch file's `[robot]` section.
    symmetry: Symmetry | None = None
    in_flight: int = 0  # How many of the latest actions a reading may not show yet.
    only_failure_counts: bool = False  # If so, a policy that never fails cannot be bettered.

    def mirror(self, wanted: bool) -> Symmetry:
        """Return the symmetry if it is wanted and there is one, else one that changes nothing."""
        if wanted and self.symmetry:
            return self.symmetry
        return Symmetry(*(constant(np.arange(n), np.int64) for n in (self.states, self.actions)))


class Task(Protocol[ObservationT]):
    """Turns readings into observations, rewards and failure, alike on every backend."""

    def begin(self, reading: Any) -> None:
        """Forget the last trial."""

    def judge(self, before: ObservationT, reading: Any) -> tuple[float, bool]:
        """Take in the reading after a step. Return the reward, and whether the trial failed."""

    def observe(self, reading: Any) -> ObservationT:
        """Describe the latest reading. This changes nothing, and may be called twice."""


class Controller(Protocol[ObservationT, ActionT]):
    """Chooses actions, and learns from them.

    It may also have `between_trials()`, which runs as plain Python after each trial of training,
    and `adapt_policy(arrays)`, which returns a policy's arrays in the shapes that it needs.
    """

    def act(self, observation: ObservationT, explore: bool) -> ActionT:
        """Choose an action. `explore` is false while a frozen policy is run."""

    def learn(self, transition: Transition[ObservationT, ActionT]) -> None:
        """Take in one step of training."""

    def end_trial(self, ending: Ending) -> None:
        """Note that a trial is over, in training or not."""


class Agent(NamedTuple):
    task: Task[Any]
    controller: Controller[Any, Any]
    problem: Problem


class Recipe(NamedTuple):
    """How a launch file's section becomes a task or a controller."""

    settings: type[Settings]
    build: Callable[..., Any]
    uses_states: bool = True  # If not, its policy fits however the task numbers them.
    judges_own_trials: bool = False  # If so, it learns nothing from another policy's steps.

    def with_defaults(self, **defaults: object) -> "Recipe":
        """Return the recipe with other defaults. Their bounds and descriptions stay."""
        fields: dict[str, Any] = {}
        for key, default in defaults.items():
            field = self.settings.model_fields[key]
            fields[key] = field.rebuild_annotation(), default
        name = self.settings.__name__
        return self._replace(settings=create_model(name, __base__=self.settings, **fields))

    def with_settings(self, more: type[Settings]) -> "Recipe":
        """Return the recipe with more settings, which prevail over its own."""
        name = self.settings.__name__
        return self._replace(settings=create_model(name, __base__=(more, self.settings)))
