"""Flies, fits a simulator to the log, searches that for a policy, and flies again (Ng and others).

It is never given the model's parameters, nor a pilot to copy. Its first flight is a fall.
"""

from typing import NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.contract import Ending, Problem, Transition
from trundle.controllers.helicopter.pilot import Pilot, untrained
from trundle.controllers.helicopter.search import search
from trundle.controllers.helicopter.simulator import COLUMNS, Simulator, logged, unfitted
from trundle.robot.arrays import Ints, Log
from trundle.robot.helicopter.pattern import Pattern
from trundle.robot.helicopter.reading import Reading, Sticks
from trundle.robot.kernel import part
from trundle.robot.settings import Settings

LEAST_LOGGED, MOST_LOGGED = 10, 12_000  # Steps. Past the most, the oldest is dropped.
# A crash calls for a search at once. Otherwise the first waits for this many steps, so that a short
# flight cannot spoil a policy that it was given, and each later one for this much more experience.
FIRST_SEARCH, GROWTH = 1000, 1.5
FLOWN, SEARCH_DUE = range(2)  # The places in `counts`.


class PegasusSettings(Settings):
    dither: float = Field(0.02, ge=0.01, le=0.1)
    """The standard deviation of the noise on each stick in training, which shows what it does."""
    scenarios: int = Field(8, ge=4, le=100)
    """How many simulated flights of 20 s judge each policy in the search."""
    weight_cost: float = Field(0.06, ge=1e-6, le=1000)
    """What a squared weight costs a step, times the gusts' variance. High gains can crash."""


@part
class Pegasus(NamedTuple):
    pilot: Pilot
    simulator: Simulator
    flight_log: Log
    counts: Ints
    pattern: Pattern
    dither: float
    scenarios: int
    weight_cost: float
    rng: np.random.Generator

    def act(self, observation: Reading, explore: bool) -> Sticks:
        a, b, c, d = self.pilot.sticks(observation.errors)
        if explore:
            return self.shaken(a), self.shaken(b), self.shaken(c), self.shaken(d)
        return a, b, c, d

    def shaken(self, stick: float) -> float:
        return stick + self.dither * self.rng.standard_normal()

    def appraise(self, observation: Reading, explore: bool) -> tuple[None, str]:
        return None, self.pilot.reason(observation.errors)

    def learn(self, transition: Transition[Reading, Sticks]) -> None:
        row = self.counts[FLOWN] % len(self.flight_log)
        for column, number in enumerate(logged(transition.before, transition.after)):
            self.flight_log[row, column] = number
        self.counts[FLOWN] += 1
        if transition.failed:
            self.counts[SEARCH_DUE] = LEAST_LOGGED

    def end_trial(self, ending: Ending) -> None:
        self.pilot.forget()

    def between_trials(self) -> None:
        flown = self.counts[FLOWN]
        if flown >= self.counts[SEARCH_DUE]:
            self.simulator.fit(self.flight_log[:flown])
            self.pilot.weights[:] = search(
                self.simulator, self.pattern, self.scenarios, self.weight_cost, self.rng
            )
            self.counts[SEARCH_DUE] = GROWTH * flown


def pegasus(
    pattern: Pattern, problem: Problem, rng: np.random.Generator, settings: PegasusSettings
) -> Pegasus:
    return Pegasus(
        pilot=untrained(),
        simulator=unfitted(),
        flight_log=np.zeros((MOST_LOGGED, COLUMNS)),
        counts=np.array([0, FIRST_SEARCH], np.int64),
        pattern=pattern,
        dither=settings.dither,
        scenarios=settings.scenarios,
        weight_cost=settings.weight_cost,
        rng=rng,
    )
