"""Memory-based juggling with a shifting set point (Schaal and Atkeson, 1994).

It is told no physics. It stores its hits, and between trials it asks them for a hit that repeats
itself, and for the regulator that holds the stick there.
"""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.contract import Ending, Problem, Recipe, Transition
from trundle.controllers.devilstick.regression import NEIGHBOURS, Memory
from trundle.controllers.devilstick.set_point import shifted
from trundle.controllers.learning.regulator import lqr_gains
from trundle.robot.arrays import Floats, Learned, LearnedInts, constant
from trundle.robot.controls import saturated
from trundle.robot.devilstick import CONTROLS, Arrival, Hit, Reading
from trundle.robot.kernel import part
from trundle.robot.settings import Settings

STATES = len(Arrival._fields)
INPUTS = STATES + len(CONTROLS)  # A stored hit is an arrival, a hit, and the next arrival.
MOST_HITS = 100_000
# Differences that count alike. Controls are positive, so they are compared by their logarithms.
ARRIVAL_UNITS = constant([0.2, 0.2, 1.0, 1.0, 5.0])
LOG_UNIT = 0.5
FIRST_DITHER = 5  # A trial's first hit is shaken this much more, for then there is little to lose.


class JugglerSettings(Settings):
    memory_hits: int = Field(5000, ge=100, le=MOST_HITS)
    """How many hits are stored. Past that, the oldest is dropped."""
    bandwidth: float = Field(1, ge=0.01, le=100)
    """The width of the regression's kernel. 1 is 20 cm, 1 m/s, 5 rad/s, or a control times 1.6."""
    most_doubt: float = Field(10, gt=0, le=1e6)
    """The set point goes only where a prediction's variance is at most this many times a hit's."""
    effort_cost: float = Field(0.3, ge=1e-3, le=1e6)
    """The regulator's cost of a squared change to the hit, against 1 for a squared error."""
    dither: float = Field(0.01, ge=0.001, le=0.2)
    """The noise on each control in training, as a share of it. A trial's first hits get more."""


@part
class Juggler(NamedTuple):
    """Hits at random until it has a set point."""

    hits: Learned
    hits_seen: LearnedInts
    home: Learned  # The mean arrival at the start of a trial.
    starts_seen: LearnedInts
    set_point: Learned  # An arrival, and the hit for it.
    feedback: Learned  # On the logarithm of each control, from each error.
    ranges: Floats
    bandwidth: float
    most_doubt: float
    effort_cost: float
    dither: float
    rng: np.random.Generator

    def act(self, observation: Reading, explore: bool) -> Hit:
        return self.control(0, observation, explore), self.control(1, observation, explore)

    def control(self, which: int, reading: Reading, explore: bool) -> float:
        if not self.has_set_point():
            return float(self.ranges[which, 1]) * self.rng.uniform(0.1, 1.0)
        change = 0.0
        for place, value in enumerate(reading.arrival):
            change -= self.feedback[which, place] * (value - self.set_point[place])
        if explore:
            dither = self.dither * max(1.0, FIRST_DITHER / (1 + reading.hits))
            change += dither * self.rng.standard_normal()
        return float(self.set_point[STATES + which]) * math.exp(saturated(change, -2.0, 2.0))

    def has_set_point(self) -> bool:
        return bool(self.set_point[STATES] > 0)

    def appraise(self, observation: Reading, explore: bool) -> tuple[None, str]:
        if not self.has_set_point():
            return None, "it has no set point yet, so it hits at random"
        errors = np.subtract(observation.arrival, self.set_point[:STATES])
        place = np.abs(self.feedback * errors).sum(axis=0).argmax()
        name = Arrival._fields[place]
        return None, f"above all, it corrects {name}, {errors[place]:+.2g} from its set point"

    def learn(self, transition: Transition[Reading, Hit]) -> None:
        before, after = transition.before, transition.after
        row = self.hits[self.hits_seen[0] % len(self.hits)]
        for place in range(STATES):
            row[place], row[INPUTS + place] = before.arrival[place], after.arrival[place]
        row[STATES], row[STATES + 1] = transition.action
        self.hits_seen[0] += 1
        if before.hits == 0:
            self.starts_seen[0] += 1
            for place in range(STATES):
                self.home[place] += (row[place] - self.home[place]) / self.starts_seen[0]

    def end_trial(self, ending: Ending) -> None:
        pass

    def between_trials(self) -> None:
        if self.hits_seen[0] < NEIGHBOURS:
            return
        before, hits, after = np.hsplit(self.hits[: self.hits_seen[0]], [STATES, INPUTS])
        inputs = np.c_[before / ARRIVAL_UNITS, np.log(hits) / LOG_UNIT]
        outputs, home = after / ARRIVAL_UNITS, self.home / ARRIVAL_UNITS
        # A few wild hits would tilt every plane, and the set point would stall where they put it.
        trust = 1 / (1 + ((outputs - home) ** 2).sum(axis=1))
        model = shifted(Memory(inputs, outputs, trust, self.bandwidth), home, self.most_doubt)
        self.set_point[:STATES] = model.query[:STATES] * ARRIVAL_UNITS
        self.set_point[STATES:] = np.exp(model.query[STATES:] * LOG_UNIT)
        a, b = np.hsplit(model.slopes, [STATES])
        with suppress(ValueError):  # A model that nothing could hold leaves the gains as they were.
            gains = lqr_gains(a, b, np.ones(STATES), self.effort_cost)
            self.feedback[:] = gains * LOG_UNIT / ARRIVAL_UNITS


def _build(problem: Problem, rng: np.random.Generator, settings: JugglerSettings) -> Juggler:
    return Juggler(
        hits=np.zeros((settings.memory_hits, INPUTS + STATES)),
        hits_seen=np.zeros(1, np.int64),
        home=np.zeros(STATES),
        starts_seen=np.zeros(1, np.int64),
        set_point=np.zeros(INPUTS),
        feedback=np.zeros((len(CONTROLS), STATES)),
        ranges=constant(problem.body.ranges()),
        bandwidth=settings.bandwidth,
        most_doubt=settings.most_doubt,
        effort_cost=settings.effort_cost,
        dither=settings.dither,
        rng=rng,
    )


JUGGLER = Recipe(JugglerSettings, _build)
