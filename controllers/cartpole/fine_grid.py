"""Lets any store learn the cart-pole, on a grid far finer than a table could hold."""

import math
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.cartpole.dynamics import SENSED
from trundle.controllers.cartpole.task import BalanceProblem, TaskSettings
from trundle.controllers.contract import Problem, Recipe
from trundle.controllers.learning.credit import Monolithic
from trundle.controllers.learning.learner import Step
from trundle.controllers.learning.reuse import Mirror, replay
from trundle.controllers.learning.settling import settling
from trundle.controllers.learning.stores.settings import StoreSettings
from trundle.robot.arrays import Floats, Learned, Scratch, constant
from trundle.robot.kernel import part

BITS = 13  # For each number. All four then fit exactly in a float, as replay keeps them.
LEVELS = 1 << BITS
GRAVITY_M_PER_S2 = 9.8
FALL_S = 0.1  # At the fastest rate on the grid, the pole goes from upright to its limit in this.


@part
class FineState(NamedTuple):
    """Numbers a reading by its four levels. Beyond its span, a number counts as at the end."""

    spans: Learned  # Either way from 0. A policy keeps its own, so it fits a task with any limits.
    states: int = LEVELS**SENSED

    def number(self, observation: Any) -> int:
        now, state = observation.reading, 0
        numbers = now.angle_rad, now.rate_rad_per_s, now.velocity_m_per_s, now.position_m
        for axis in range(SENSED):
            level = (1 + numbers[axis] / self.spans[axis]) * (LEVELS / 2)
            state |= int(min(max(level, 0.0), LEVELS - 1.0)) << (BITS * axis)
        return state


@part
class FineSpace(NamedTuple):
    """Its axes are the angle, the rate, the velocity and the position."""

    point: Scratch
    importance: Floats
    copies: int = 1
    rest: float = 0.5

    def locate(self, state: int) -> tuple[int, Floats]:
        for axis in range(SENSED):
            level = (state >> (BITS * axis)) & (LEVELS - 1)
            self.point[axis] = (level + 0.5) / LEVELS
        return 0, self.point


@part
class Reversed(NamedTuple):
    """The mirror image of a step. Negating all four numbers reverses the order of the states."""

    last: int

    def of(self, step: Step) -> Step:
        state, action, reward, next_state, failed = step
        return Step(self.last - state, 1 - action, reward, self.last - next_state, failed)


def fine_state(task: TaskSettings) -> FineState:
    angle_rad = math.radians(task.most_angle_deg)
    # From this speed, the greatest lean that is allowed stops the cart in a quarter of the track.
    velocity_m_per_s = math.sqrt(GRAVITY_M_PER_S2 * angle_rad * task.most_position_m)
    spans = angle_rad, angle_rad / FALL_S, velocity_m_per_s, task.most_position_m
    return FineState(np.array(spans))


def fine_space() -> FineSpace:
    return FineSpace(np.zeros(SENSED), constant(np.ones(SENSED)))


class FineGridSettings(StoreSettings):
    gamma: float = Field(0.999, ge=0, lt=1)
    epsilon: float = Field(0.01, ge=0, le=1)
    replays: int = Field(0, ge=0, le=1000)
    """Remembered steps that it learns from again, after each step."""
    memory: int = Field(100_000, ge=1, le=1_000_000)
    """Steps kept for replay."""
    mirror: bool = True
    """Also learns from each step's mirror image."""


def on_fine_grid(store: type[StoreSettings], **defaults: object) -> Recipe:
    """Return the controller that is Q-learning with this store."""
    recipe = Recipe(store, _build, uses_states=False)
    return settling(recipe.with_settings(FineGridSettings)).with_defaults(**defaults)


def _build(problem: Problem, rng: np.random.Generator, settings: FineGridSettings) -> Monolithic:
    task = problem.task if isinstance(problem, BalanceProblem) else TaskSettings()
    learner = settings.learner_in(fine_space(), problem.actions, rng)
    numbering = fine_state(task)
    if settings.mirror:
        learner = Mirror(learner, Reversed(numbering.states - 1))
    return Monolithic(numbering, replay(learner, settings.replays, settings.memory, rng))
