"""BOXES on the box-pusher: each behaviour's turn in control is a trial."""

from typing import NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.contract import Ending, Problem, Recipe, Symmetry, Transition
from trundle.controllers.learning.boxes import Boxes, BoxesSettings
from trundle.controllers.learning.credit import TaskState, first_state_of
from trundle.controllers.pusher.states import (
    MIRRORED_MOVES,
    STATES,
    check_states,
    digits,
    reflections,
)
from trundle.controllers.pusher.task import Observation
from trundle.robot.arrays import Ints, constant
from trundle.robot.errors import InputError, unknown
from trundle.robot.kernel import part


@part
class Turns(NamedTuple):
    """A behaviour that wants to last measures time in pushes, or it would only dither by a box."""

    task: TaskState
    box_of: Ints  # For each state.
    boxes: Boxes  # One copy of them for each behaviour.
    turn_steps: Ints
    behaviours: int
    per_behaviour: int
    patience: int

    def act(self, observation: Observation, explore: bool) -> int:
        return self.boxes.choose(self.box(observation), explore)

    def learn(self, transition: Transition[Observation, int]) -> None:
        before, action, pushes, after, _ = transition
        box = self.box(before)
        self.boxes.note(box, action, pushes if self.boxes.aims[box] > 0 else 1.0)
        self.turn_steps[0] += 1
        if after.behaviour != before.behaviour or self.turn_steps[0] >= self.patience:
            first = before.behaviour * self.per_behaviour
            self.boxes.end(first, first + self.per_behaviour, True)
            self.turn_steps[0] = 0

    def end_trial(self, ending: Ending) -> None:
        self.boxes.end(0, self.behaviours * self.per_behaviour, False)
        self.turn_steps[0] = 0

    def box(self, observation: Observation) -> int:
        first = first_state_of(observation, self.behaviours, self.per_behaviour)
        return first + int(self.box_of[self.task.number(observation)])


class TurnsSettings(BoxesSettings):
    k: float = Field(1.2, ge=1, le=5)
    decay: float = Field(0.99, gt=0, le=1)
    lasting: tuple[str, ...] = ("pusher",)
    """The behaviours that want their turn to last. The others want to finish."""
    patience: int = Field(20, ge=1)
    """A turn that has gone on for this many steps is judged anyway."""


def _build(problem: Problem, rng: np.random.Generator, settings: TurnsSettings) -> Turns:
    check_states(problem)
    for name in settings.lasting:
        if name not in problem.behaviours:
            raise InputError(
                f"controller.lasting: {unknown('behaviour', name, problem.behaviours)}"
            )
    gates, contact = digits()
    # A box is what the two middle sonars, BUMP and STUCK say. With more, it learns too slowly.
    _, examples, box_of = np.unique(
        gates[:, 3] + 3 * gates[:, 4] + 9 * contact, return_index=True, return_inverse=True
    )
    behaviours, each = len(problem.behaviours), len(examples)
    images = np.add.outer(each * np.arange(behaviours), box_of[reflections()[examples]]).ravel()
    symmetry = Symmetry(constant(images, np.int64), MIRRORED_MOVES)
    boxed = Problem(
        problem.actions, behaviours * each, (), None, symmetry if problem.body.symmetric else None
    )
    aims = [1 if name in settings.lasting else -1 for name in problem.behaviours]
    return Turns(
        task=TaskState(STATES),
        box_of=constant(box_of, np.int64),
        boxes=settings.boxes(boxed, rng, np.repeat(aims, each), head_start=1.0, exploits=True),
        turn_steps=np.zeros(1, np.int64),
        behaviours=behaviours,
        per_behaviour=each,
        patience=settings.patience,
    )


BOXES = Recipe(TurnsSettings, _build)
