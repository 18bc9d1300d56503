"""The box-pusher that a person would write. It learns nothing, and sets the mark."""

from typing import NamedTuple

import numpy as np

from trundle.controllers.contract import Ending, Problem, Recipe, Transition
from trundle.controllers.pusher.task import Observation
from trundle.robot.arrays import Ints
from trundle.robot.kernel import kernel, part
from trundle.robot.pusher import Reading
from trundle.robot.pusher.reading import (
    FORWARD,
    FRONT,
    LEFT_22,
    LEFT_45,
    RIGHT_22,
    RIGHT_45,
    SONARS,
)
from trundle.robot.settings import Settings

# The sonars as bits, from left to right.
L_REAR, L_SIDE, L_OUTER, L_INNER, R_INNER, R_OUTER, R_SIDE, R_REAR = (1 << i for i in range(SONARS))
LEFT, RIGHT = 0x0F, 0xF0
MOVE, REPEATS = range(2)  # The places in a plan.


@part
class HandCoded(NamedTuple):
    """Turns away when stuck or facing something wide, and steers for narrow echoes."""

    plan: Ints  # A move, and how many more times to make it.

    def act(self, observation: Observation, explore: bool) -> int:
        if self.plan[REPEATS] == 0:
            self.plan[MOVE], self.plan[REPEATS] = _choose(observation.reading)
        self.plan[REPEATS] -= 1
        return int(self.plan[MOVE])

    def appraise(self, observation: Observation, explore: bool) -> tuple[None, str]:
        if self.plan[REPEATS]:
            return None, "it finishes turning away"
        if observation.reading.stuck:
            return None, "stuck, so it turns towards open space"
        if observation.reading.bump:
            return None, "touching something, so it keeps that straight ahead"
        return None, "it steers for a narrow echo, and away from a wide one"

    def learn(self, transition: Transition[Observation, int]) -> None:
        pass

    def end_trial(self, ending: Ending) -> None:
        self.plan[REPEATS] = 0


@kernel
def _choose(reading: Reading) -> tuple[int, int]:
    if reading.stuck:
        return _towards_space(reading), 2
    if reading.bump:
        return _centre_on_box(reading), 1
    seen = reading.near_bits | reading.far_bits
    if seen & FRONT == FRONT and _count(reading.far_bits & FRONT) >= 3:  # A wall.
        return _towards_space(reading), 3
    return _towards_narrow_echo(seen), 1


@kernel
def _centre_on_box(reading: Reading) -> int:
    outer = reading.near_bits & (L_OUTER | R_OUTER) if reading.action == FORWARD else 0
    if outer == L_OUTER:
        return LEFT_22
    return RIGHT_22 if outer == R_OUTER else FORWARD


@kernel
def _towards_narrow_echo(seen: int) -> int:
    front = seen & FRONT
    if front in (L_OUTER, L_OUTER | L_INNER):
        return LEFT_22
    if front in (R_OUTER, R_OUTER | R_INNER):
        return RIGHT_22
    if not front and seen & (L_SIDE | L_REAR) == L_SIDE:
        return LEFT_45
    if not front and seen & (R_SIDE | R_REAR) == R_SIDE:
        return RIGHT_45
    return FORWARD


@kernel
def _towards_space(reading: Reading) -> int:
    left = 2 * _count(reading.near_bits & LEFT) + _count(reading.far_bits & LEFT)
    right = 2 * _count(reading.near_bits & RIGHT) + _count(reading.far_bits & RIGHT)
    return LEFT_45 if left <= right else RIGHT_45


@kernel
def _count(bits: int) -> int:
    count = 0
    for sonar in range(SONARS):
        count += bits >> sonar & 1
    return count


def _build(problem: Problem, rng: np.random.Generator, settings: Settings) -> HandCoded:
    return HandCoded(np.zeros(2, np.int64))


HAND_CODED = Recipe(Settings, _build)
