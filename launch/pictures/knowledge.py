"""Ways to find what an agent knows, whatever its controller."""

from collections.abc import Callable, Sequence
from typing import Any, overload

import numpy as np

from trundle.controllers.contract import Agent, Recipe
from trundle.controllers.insight import insight
from trundle.robot.arrays import Floats, Ints, arrays_in

COUNTERS = ("updates", "usage", "tries")  # Of a table of values, of BOXES and of a model.


def array_named(agent: Agent, *names: str) -> Floats | None:
    return next((array for name, array, _ in arrays_in(agent.controller) if name in names), None)


def behaviours_followed(controller: Recipe, agent: Agent) -> Sequence[str]:
    """A controller that goes by the raw readings is steered by none of the task's behaviours."""
    return agent.problem.behaviours if controller.uses_states else ()


def lessons(agent: Agent) -> Floats | None:
    """Return how much was learned in each row of the controller's table, if it keeps count."""
    counts = array_named(agent, *COUNTERS)
    return counts.sum(axis=1) if counts is not None and counts.ndim == 2 else None


def values_at(agent: Agent, reading: Any, actions: Sequence[str]) -> tuple[Floats, str | None]:
    """Begin a trial at this reading. Return the action values there, and the behaviour."""
    agent.task.begin(reading)
    return values_in(agent, agent.task.observe(reading), actions)


def values_in(agent: Agent, observation: Any, actions: Sequence[str]) -> tuple[Floats, str | None]:
    """Give NaN for what is unknown. A controller without values gives 1 for its choice."""
    values, _, behaviour, action, _ = insight(agent.controller, observation, agent.problem, actions)
    if values is None and action is not None:
        return np.eye(len(actions))[action], behaviour
    if values is None or np.inf in values:  # It has yet to try something here, so is undecided.
        return np.full(len(actions), np.nan), behaviour
    return np.where(np.isfinite(values), values, np.nan), behaviour


def favourite(values: Floats) -> int | None:
    """Return the best action, unless nothing is known or all are alike."""
    if np.isnan(values).all() or (values == values[0]).all():
        return None
    return int(np.nanargmax(values))


def never_learned(counts: Floats, describe: Callable[[int], str]) -> tuple[Sequence[str], int]:
    return _Described(np.flatnonzero(counts == 0), describe), len(counts)


class _Described(Sequence[str]):
    """Puts states into words on demand, since there may be a million."""

    def __init__(self, states: Ints, describe: Callable[[int], str]) -> None:
        self._states = states
        self._describe = describe

    def __len__(self) -> int:
        return len(self._states)

    @overload
    def __getitem__(self, place: int) -> str: ...

    @overload
    def __getitem__(self, place: slice) -> Sequence[str]: ...

    def __getitem__(self, place: int | slice) -> str | Sequence[str]:
        if isinstance(place, slice):
            return _Described(self._states[place], self._describe)
        return self._describe(int(self._states[place]))
