"""The task on someone else's environment: its own rewards, and a number for each state."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.cartpole.task import Edges
from trundle.launch.rigs.gym.axes import Axis
from trundle.launch.rigs.gym.world import Reading
from trundle.robot.errors import InputError
from trundle.robot.settings import Settings

MOST_STATES = 1_000_000
MOST_PAIRS = 10_000_000  # Of a state and an action.
USUAL_BOXES = 1000  # In all, where the user sets none: few enough to learn in a default run.
USUAL_BOXES_EACH = 2, 30


class Observation(NamedTuple):
    reading: Reading
    state: int
    truncated: bool  # By the environment itself, which ends the trial as a time limit does.


class TaskSettings(Settings):
    """The `[task]` section for a `gym:` environment. It divides the numbers of a Box."""

    edges: tuple[Edges, ...] = ()  # One list for each number. An empty one ignores its number.
    boxes: int = Field(0, ge=0, le=100)  # Without edges: equal boxes for each number. 0 chooses.

    def meaning(self) -> dict[str, Any]:
        return {"task.edges": [list(each) for each in self.edges], "task.boxes": self.boxes}


class GymTask:
    """Numbers states as digits, the first axis highest. A value on an edge belongs below it."""

    def __init__(self, axes: Sequence[Axis], actions: int, settings: TaskSettings) -> None:
        boxed = iter(_edges([axis for axis in axes if axis.boxed], settings))
        self._cuts = [(axis, next(boxed) if axis.boxed else None) for axis in axes]
        self.states = math.prod(
            int(axis.high - axis.low) + 1 if edges is None else len(edges) + 1
            for axis, edges in self._cuts
        )
        if self.states > (most := min(MOST_STATES, MOST_PAIRS // actions)):
            raise InputError(
                f"its observations make {self.states:,} states, and a table with {actions} actions "
                f"may have {most:,}. Set fewer task.edges, or wrap it to observe less."
            )

    def begin(self, reading: Reading) -> None:
        pass

    def judge(self, before: Observation, reading: Reading) -> tuple[float, bool]:
        if not math.isfinite(reading.reward):
            raise InputError(f"the environment gave a reward of {reading.reward}. Mend its step().")
        return reading.reward, reading.terminated

    def observe(self, reading: Reading) -> Observation:
        numbers, state = reading.numbers.tolist(), 0
        if len(numbers) != len(self._cuts):
            raise _outside(numbers)
        for number, ((low, high, _, _), edges) in zip(numbers, self._cuts, strict=True):
            if edges is None and low <= number <= high:
                state = state * int(high - low + 1) + int(number - low)
            elif edges is not None and not math.isnan(number):
                state = state * (len(edges) + 1) + bisect_left(edges, number)
            else:
                raise _outside(numbers)
        return Observation(reading, state, reading.truncated)


def _outside(numbers: list[float]) -> InputError:
    return InputError(
        f"the environment observed {numbers}, which is not in its observation_space. Mend one or "
        "the other."
    )


def _edges(axes: Sequence[Axis], settings: TaskSettings) -> Sequence[Sequence[float]]:
    if not axes and (settings.edges or settings.boxes):
        raise InputError("its observations are discrete already. Drop task.edges and task.boxes.")
    if settings.edges and settings.boxes:
        raise InputError("task.edges and task.boxes both divide the observations. Drop one.")
    if settings.edges and len(settings.edges) != len(axes):
        raise InputError(
            f"it observes {len(axes)} numbers in a Box, and task.edges has {len(settings.edges)} "
            "lists. Give one for each; [] ignores a number."
        )
    if settings.edges or not axes:
        return settings.edges
    if open_ended := [str(place) for place, axis in enumerate(axes, 1) if not axis.bounded]:
        example = ",".join(["[-0.5,0.5]"] * len(axes))
        raise InputError(
            f"of the {len(axes)} numbers that it observes, there are no bounds to divide on number "
            f'{" and ".join(open_ended)}. Give each its edges: --set "task.edges=[{example}]".'
        )
    least, most = USUAL_BOXES_EACH
    boxes = settings.boxes or min(max(round(USUAL_BOXES ** (1 / len(axes))), least), most)
    return [_even_edges(axis, boxes) for axis in axes]


def _even_edges(axis: Axis, boxes: int) -> list[float]:
    low, high = axis.low, axis.high
    if axis.whole:  # No box lies between two values.
        low, high, boxes = low - 0.5, high + 0.5, min(boxes, int(high - low) + 1)
    return sorted(set(np.linspace(low, high, boxes + 1)[1:-1].tolist()))
