"""A genetic algorithm over tables of actions: the baseline that BOXES is compared with."""

from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.contract import Ending, Problem, Recipe, Symmetry, Transition
from trundle.controllers.learning.credit import Numbering, TaskState
from trundle.robot.arrays import Floats, Learned, LearnedInts
from trundle.robot.errors import InputError
from trundle.robot.kernel import part
from trundle.robot.settings import Settings

MOST_GENES = 20_000_000
STEPS, ENDING = range(2)


@part
class Genetic(NamedTuple):
    """Steady state: each trial tries one child, which takes the weakest member's place if fitter.

    Fitness is steps survived. A child that holds is tried again until it fails.
    """

    numbering: Numbering
    population: LearnedInts
    fitness: Learned  # Zero for a place not yet filled.
    child: LearnedInts
    child_steps: Learned  # Over all its trials so far.
    trial: Floats
    symmetry: Symmetry
    rng: np.random.Generator
    tournament: int
    mutation: float

    def act(self, observation: Any, explore: bool) -> int:
        box = self.numbering.number(observation)
        if explore or self.child_steps[0] > 0:
            return int(self.child[box])
        return int(self.population[self.fitness.argmax(), box])

    def appraise(self, observation: Any, explore: bool) -> tuple[None, str]:
        return None, "the table that it has bred says so for this box"

    def learn(self, transition: Transition[Any, int]) -> None:
        self.trial[STEPS] += 1

    def end_trial(self, ending: Ending) -> None:
        self.trial[ENDING] = ending.value

    def between_trials(self) -> None:
        steps, ending = self.trial
        self.trial[STEPS] = 0
        if ending != Ending.INTERRUPTED:
            self.child_steps[0] += steps
        if ending == Ending.FAILED:
            weakest = self.fitness.argmin()
            if self.child_steps[0] >= self.fitness[weakest]:
                self.population[weakest], self.fitness[weakest] = self.child, self.child_steps[0]
            self.breed()

    def breed(self) -> None:
        boxes = len(self.child)
        child = self.rng.integers(len(self.symmetry.actions), size=boxes)
        if self.fitness.all():
            inherited = np.where(self.rng.random(boxes) < 0.5, self.parent(), self.parent())
            child = np.where(self.rng.random(boxes) < self.mutation, child, inherited)
        images, opposites = self.symmetry
        self.child[:] = np.where(images < np.arange(boxes), opposites[child[images]], child)
        self.child_steps[0] = 0

    def parent(self) -> LearnedInts:
        rivals = self.rng.integers(len(self.fitness), size=self.tournament)
        winner: LearnedInts = self.population[rivals[self.fitness[rivals].argmax()]]
        return winner


class GeneticSettings(Settings):
    population: int = Field(10, ge=1, le=10_000)
    """How many tables are kept."""
    tournament: int = Field(5, ge=1, le=100)
    """Each parent is the fittest of this many tables, drawn at random."""
    mutation: float = Field(0.5, ge=0, le=1)
    """The chance that a box's action is drawn afresh."""
    mirror: bool = True
    """Whether tables are kept symmetric. No effect where the boxes are not."""


def _build(problem: Problem, rng: np.random.Generator, settings: GeneticSettings) -> Genetic:
    if settings.population * problem.states > MOST_GENES:
        raise InputError(
            f"{settings.population:,} tables of {problem.states:,} boxes are over {MOST_GENES:,} "
            "entries. Lower controller.population, or use fewer edges."
        )
    genetic = Genetic(
        numbering=TaskState(problem.states),
        population=np.zeros((settings.population, problem.states), np.int64),
        fitness=np.zeros(settings.population),
        child=np.zeros(problem.states, np.int64),
        child_steps=np.zeros(1),
        trial=np.zeros(2),
        symmetry=problem.mirror(settings.mirror),
        rng=rng,
        tournament=settings.tournament,
        mutation=settings.mutation,
    )
    genetic.breed()
    return genetic


GENETIC = Recipe(GeneticSettings, _build, judges_own_trials=True)
