"""The count of steps and trials, and one row of outcomes for each trial."""

import math
from typing import NamedTuple

import numpy as np

from trundle.controllers import Ending
from trundle.robot.arrays import Floats, Ints, Log, Scratch
from trundle.robot.kernel import part

MOST_ROWS = 100_000
UNLIMITED = 2**62

TRIALS, STEPS, REWARD, MEASURES = range(4)  # The columns. The world's measures run to the end.
# With TRIALS and STEPS, the places in `counts`. To hold is to last until the time limit.
TRIAL_STEPS, HELD_IN_A_ROW, FIRST_HELD, LAST_CUT_SHORT = range(2, 6)


class Goal(NamedTuple):
    """A run ends at the first of these counts that it reaches."""

    steps: int = UNLIMITED
    trials: int = UNLIMITED
    held_in_a_row: int = UNLIMITED


@part
class Tally(NamedTuple):
    """Rows hold sums. When they run out, neighbours merge, so memory never grows."""

    counts: Ints
    open_row: Floats  # The trial under way.
    last_row: Scratch  # The trial that has just ended, which `trial_rows` may hold only in a sum.
    trial_rows: Log
    trials_per_row: Ints

    def steps(self) -> int:
        return int(self.counts[STEPS])

    def trials(self) -> int:
        return int(self.counts[TRIALS])

    def trial_steps(self) -> int:
        return int(self.counts[TRIAL_STEPS])

    def first_held(self) -> int:
        """Return the number of the first trial that held, from 1; or 0 if none has."""
        return int(self.counts[FIRST_HELD])

    def cut_short(self) -> bool:
        """Say whether the last trial was interrupted."""
        return bool(self.counts[LAST_CUT_SHORT])

    def reached(self, goal: Goal) -> bool:
        held = int(self.counts[HELD_IN_A_ROW])
        return (
            self.steps() >= goal.steps or self.trials() >= goal.trials or held >= goal.held_in_a_row
        )

    def add_step(self, reward: float) -> None:
        self.counts[STEPS] += 1
        self.counts[TRIAL_STEPS] += 1
        self.open_row[REWARD] += reward

    def measure(self, measures: tuple[float, ...]) -> None:
        for column, value in enumerate(measures):
            self.open_row[MEASURES + column] = value

    def end_trial(self, ending: Ending) -> None:
        held = ending == Ending.TRUNCATED
        self.counts[LAST_CUT_SHORT] = ending == Ending.INTERRUPTED
        if self.trials() == len(self.trial_rows) * self.trials_per_row[0]:
            self.merge_rows()
        row = self.trial_rows[self.trials() // self.trials_per_row[0]]
        self.open_row[TRIALS], self.open_row[STEPS] = 1, self.trial_steps()
        for column in range(len(row)):
            row[column] += self.open_row[column]
            self.last_row[column] = self.open_row[column]
            self.open_row[column] = 0.0
        self.counts[TRIALS] += 1
        self.counts[TRIAL_STEPS] = 0
        self.counts[HELD_IN_A_ROW] = self.counts[HELD_IN_A_ROW] + 1 if held else 0
        if held and not self.first_held():
            self.counts[FIRST_HELD] = self.trials()

    def merge_rows(self) -> None:
        rows = self.trial_rows
        for row in range(1, len(rows)):
            for column in range(rows.shape[1]):
                rows[row // 2, column] += rows[row, column]
                rows[row, column] = 0.0
        self.trials_per_row[0] *= 2


def tally(measures: int, rows: int = MOST_ROWS) -> Tally:
    columns = MEASURES + measures
    return Tally(
        counts=np.zeros(6, np.int64),
        open_row=np.zeros(columns),
        last_row=np.zeros(columns),
        trial_rows=np.zeros((rows, columns)),
        trials_per_row=np.ones(1, np.int64),
    )


def columns(tally: Tally, measures: tuple[str, ...]) -> dict[str, Floats]:
    """Return the finished trials by column name. `last_trial` counts from 1."""
    rows = tally.trial_rows[: math.ceil(tally.trials() / tally.trials_per_row[0])].copy()
    named = dict(zip(("trials", "steps", "reward", *measures), rows.T, strict=True))
    return {"last_trial": named["trials"].cumsum(), **named}
