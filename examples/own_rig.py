"""A rig of your own: walk to the far end of a slippery corridor.

trundle train examples/own_rig.toml
"""

from typing import NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.contract import Numbered, Problem, Recipe
from trundle.controllers.learning.q import QSettings, plain_q
from trundle.controllers.random import RANDOM
from trundle.launch.rigs.rig import Outcome, Rig
from trundle.robot.arrays import Ints
from trundle.robot.kernel import part
from trundle.robot.settings import Settings

CELLS = 8
BACK, FORWARD = range(2)


class Floor(Settings):
    slip: float = Field(0.2, ge=0, le=1)
    """The chance that a step goes nowhere."""


class Reading(NamedTuple):
    cell: int
    action: int


@part
class Walker(NamedTuple):
    latest: Ints  # What changes lives in arrays, so that checkpoints hold it.
    slip: float
    rng: np.random.Generator

    def reset(self) -> Reading:
        self.latest[0] = 0
        return self.read()

    def step(self, action: int) -> Reading:
        if self.rng.random() >= self.slip:
            self.latest[0] = max(0, self.latest[0] + (1 if action == FORWARD else -1))
        self.latest[1] = action
        return self.read()

    def read(self) -> Reading:
        return Reading(int(self.latest[0]), int(self.latest[1]))

    def measures(self) -> tuple[float]:
        return (float(self.latest[0]),)


@part
class Arrive(NamedTuple):
    """Each step costs 1, and the last cell ends the trial."""

    last_cell: int

    def begin(self, reading: Reading) -> None:
        pass

    def judge(self, before: Numbered[Reading], reading: Reading) -> tuple[float, bool]:
        return -1.0, reading.cell == self.last_cell

    def observe(self, reading: Reading) -> Numbered[Reading]:
        return Numbered(reading, reading.cell)


def arrive(body: Settings, **unused: object) -> tuple[Arrive, Problem]:
    return Arrive(CELLS - 1), Problem(actions=2, states=CELLS, behaviours=(), body=body)


class Corridor(Rig):
    name = "corridor"
    actions = ("BACK", "FORWARD")
    world_settings = Floor
    task = Recipe(Settings, arrive)
    controllers = {"q": Recipe(QSettings, plain_q), "random": RANDOM}
    training = {"steps": 2000, "trial_steps": 200}
    measures = ("end_cell",)
    outcomes = (Outcome("score", "steps to the end", "steps", "trials", lower_is_better=True),)

    def decision_s(self) -> float:
        return 0.5

    def model(self, rng: np.random.Generator) -> Walker:
        return Walker(np.zeros(2, np.int64), self.world.slip, rng)
