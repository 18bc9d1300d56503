"""A policy that is linear in the errors, and in the integrals of those of position."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from trundle.controllers.contract import Ending, Transition
from trundle.robot.arrays import Floats, Learned, constant
from trundle.robot.helicopter.pattern import Pattern
from trundle.robot.helicopter.reading import (
    ERRORS,
    PERIOD_S,
    POSITION,
    STICKS,
    Errors,
    Reading,
    Sticks,
    within_travel,
)
from trundle.robot.kernel import part

# Without the integrals, a steady wind holds the helicopter a steady way off.
INPUTS = (*ERRORS, "integral of x", "integral of y", "integral of z", "trim")
INTEGRALS, TRIM = len(ERRORS), len(INPUTS) - 1


@part
class Pilot(NamedTuple):
    weights: Learned  # By stick and input.
    integrals_m_s: Floats

    def sticks(self, errors: Errors) -> Sticks:
        """Take in one step's errors, and answer them."""
        for axis in range(3):
            self.integrals_m_s[axis] += PERIOD_S * errors[POSITION + axis]
        aileron, elevator = self.demand(0, errors), self.demand(1, errors)
        return within_travel(aileron, elevator, self.demand(2, errors), self.demand(3, errors))

    def demand(self, stick: int, errors: Errors) -> float:
        total: float = self.weights[stick, TRIM]
        for place, error in enumerate(errors):
            total += self.weights[stick, place] * error
        for axis in range(3):
            total += self.weights[stick, INTEGRALS + axis] * self.integrals_m_s[axis]
        return total

    def forget(self) -> None:
        for axis in range(3):
            self.integrals_m_s[axis] = 0.0

    def reason(self, errors: Errors) -> str:
        """Name the error that moves a stick the most. Only plain Python calls this."""
        terms = np.abs(self.weights[:, :INTEGRALS] * errors)
        if not terms.any():
            return "there is no error to answer" if self.weights.any() else "it has no policy yet"
        stick, error = np.unravel_index(terms.argmax(), terms.shape)
        return f"above all, the {STICKS[stick]} answers {ERRORS[error]} = {errors[error]:.2g}"


@part
class HandCoded(NamedTuple):
    pilot: Pilot

    def act(self, observation: Reading, explore: bool) -> Sticks:
        return self.pilot.sticks(observation.errors)

    def appraise(self, observation: Reading, explore: bool) -> tuple[None, str]:
        return None, self.pilot.reason(observation.errors)

    def learn(self, transition: Transition[Any, Any]) -> None:
        pass

    def end_trial(self, ending: Ending) -> None:
        self.pilot.forget()


def untrained() -> Pilot:
    return Pilot(np.zeros((len(STICKS), len(INPUTS))), np.zeros(3))


def hand_coded(pattern: Pattern) -> HandCoded:
    """Return weak gains that hold a hover."""
    up = -1 if pattern.inverted else 1  # Inverted, the rotor pushes the other way, as does a tilt.
    gains: tuple[Mapping[str, float], ...] = (
        {"y": -0.0196 * up, "v": -0.0367 * up, "qx": -0.7475, "trim": 0.02 * up},
        {"x": -0.0185 * up, "u": -0.0322 * up, "qy": 0.7904},
        {"qz": -0.1969},
        {"z": 0.0513, "w": 0.1348, "trim": 0.23 * up},
    )
    weights = constant([[row.get(name, 0) for name in INPUTS] for row in gains])
    return HandCoded(untrained()._replace(weights=weights))
