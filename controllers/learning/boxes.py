"""BOXES (Michie and Chambers, 1968, in Sammut's form): learning from how long trials last."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from trundle.controllers.contract import Ending, Problem, Recipe, Symmetry, Transition
from trundle.controllers.learning.credit import Numbering, TaskState
from trundle.controllers.learning.exploration import greedy
from trundle.robot.arrays import Floats, Ints, Learned, Scratch, constant
from trundle.robot.kernel import part
from trundle.robot.settings import Settings

UNDECIDED = -1
NEVER = 1e-100  # Usage that has decayed below this counts as none.


@part
class Boxes(NamedTuple):
    """Each box keeps one action for a whole trial, and may change it afterwards."""

    life: Learned  # For each box and action: the time from each use to the end of its trial.
    usage: Learned
    uses: Floats  # In this trial.
    used_at: Floats  # The sum of the times of those uses.
    time: Floats
    chosen: Ints
    merits: Scratch
    aims: Floats  # For each box: 1 to make trials long, -1 to make them short.
    symmetry: Symmetry  # Every use counts for its mirror image too.
    rng: np.random.Generator
    k: float  # Above 1, it favours what has been used less.
    head_start: float  # Life given to every action, or one that had none would never be retried.
    exploits: bool  # Whether the frozen policy drops the bias, or is the very table last tried.
    decay: float

    def choose(self, box: int, explore: bool) -> int:
        if self.chosen[box] == UNDECIDED:
            for action in range(len(self.merits)):
                self.merits[action] = self.merit(box, action, explore)
            self.chosen[box] = greedy(self.merits, self.rng)
        return int(self.chosen[box])

    def appraise(self, box: int, explore: bool) -> tuple[list[float], str]:
        return [self.merit(box, action, explore) for action in range(len(self.merits))], "merit"

    def merit(self, box: int, action: int, explore: bool) -> float:
        """Return Life / Usage^k, with the mean life inverted if trials should be short."""
        life, usage = self.life[box, action], self.usage[box, action]
        biased = explore or not self.exploits
        if usage < NEVER:
            return np.inf if biased else -np.inf
        if not biased:
            return float((life / usage) ** self.aims[box])
        return float(((life + self.head_start) / usage) ** self.aims[box] / usage ** (self.k - 1))

    def note(self, box: int, action: int, duration: float) -> None:
        """Count one use of an action, and let time pass."""
        self.use(box, action)
        self.use(self.symmetry.states[box], self.symmetry.actions[action])
        self.time[0] += duration

    def use(self, box: int, action: int) -> None:
        self.uses[box, action] += 0.5
        self.used_at[box, action] += 0.5 * self.time[0]

    def end(self, first: int, last: int, learn: bool) -> None:
        """End a trial among these boxes. One that was cut short tells nothing of its length."""
        for box in range(first, last):
            self.chosen[box] = UNDECIDED
            for action in range(len(self.merits)):
                uses = self.uses[box, action]
                if learn:
                    lived = uses * self.time[0] - self.used_at[box, action]
                    self.life[box, action] = self.decay * self.life[box, action] + lived
                    self.usage[box, action] = self.decay * self.usage[box, action] + uses
                self.uses[box, action] = self.used_at[box, action] = 0.0
        self.time[0] = 0.0


@part
class Survivor(NamedTuple):
    """BOXES on a rig whose trials end in failure."""

    numbering: Numbering
    boxes: Boxes

    def act(self, observation: Any, explore: bool) -> int:
        return self.boxes.choose(self.numbering.number(observation), explore)

    def learn(self, transition: Transition[Any, int]) -> None:
        self.boxes.note(self.numbering.number(transition.before), transition.action, 1.0)

    def end_trial(self, ending: Ending) -> None:
        trained = bool(self.boxes.time[0])  # In scoring, no use is noted.
        self.boxes.end(0, self.numbering.states, trained and ending == Ending.FAILED)


class BoxesSettings(Settings):
    k: float = Field(1.7, ge=1, le=5)
    """The power in Life / Usage^k. Above 1, it favours what has been used less."""
    decay: float = Field(0.9, gt=0, le=1)
    """What each trial leaves of the life and usage that came before it."""
    mirror: bool = True
    """Whether a box's mirror image learns too. No effect where the boxes are not symmetric."""

    def boxes(
        self,
        problem: Problem,
        rng: np.random.Generator,
        aims: ArrayLike,
        head_start: float,
        exploits: bool,
    ) -> Boxes:
        shape = problem.states, problem.actions
        return Boxes(
            life=np.zeros(shape),
            usage=np.zeros(shape),
            uses=np.zeros(shape),
            used_at=np.zeros(shape),
            time=np.zeros(1),
            chosen=np.full(shape[0], UNDECIDED, np.int64),
            merits=np.zeros(shape[1]),
            symmetry=problem.mirror(self.mirror),
            rng=rng,
            k=self.k,
            head_start=head_start,
            exploits=exploits,
            decay=self.decay,
            aims=constant(aims),
        )


def _build(problem: Problem, rng: np.random.Generator, settings: BoxesSettings) -> Survivor:
    boxes = settings.boxes(problem, rng, np.ones(problem.states), head_start=0.0, exploits=False)
    return Survivor(TaskState(problem.states), boxes)


BOXES = Recipe(BoxesSettings, _build)
