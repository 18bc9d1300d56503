"""How to choose an action from its estimated values."""

import math
from typing import Literal, NamedTuple

import numpy as np

from trundle.robot.arrays import Floats
from trundle.robot.kernel import kernel, part

Strategy = Literal["random", "greedy", "epsilon-greedy", "boltzmann"]


@part
class Exploration(NamedTuple):
    """All four strategies in one type, so that switching between them compiles nothing."""

    epsilon: float
    temperature: float  # Zero for the greedy choice.
    rng: np.random.Generator

    def choose(self, values: Floats, explore: bool) -> int:
        if explore and self.temperature > 0:
            return boltzmann(values, self.temperature, self.rng)
        if explore and self.rng.random() < self.epsilon:
            return one_of(len(values), self.rng)
        return greedy(values, self.rng)

    def appraise(self, values: Floats, explore: bool) -> tuple[Floats, str]:
        return values, "value"


def exploration(
    strategy: Strategy, epsilon: float, temperature: float, rng: np.random.Generator
) -> Exploration:
    chance = {"random": 1.0, "epsilon-greedy": epsilon}.get(strategy, 0.0)
    return Exploration(chance, temperature if strategy == "boltzmann" else 0.0, rng)


@kernel
def one_of(choices: int, rng: np.random.Generator) -> int:
    return int(rng.random() * choices)


@kernel
def greatest(values: Floats) -> float:
    """Like `values.max()`, without its slow search for NaN."""
    best: float = values[0]
    for action in range(1, len(values)):
        best = max(best, values[action])
    return best


@kernel
def greedy(values: Floats, rng: np.random.Generator) -> int:
    """Return the best action. Ties are drawn evenly, or a new table would only ever go forward."""
    best, chosen, ties = greatest(values), 0, 0
    for action in range(len(values)):
        if values[action] == best:
            ties += 1
            if ties == 1 or one_of(ties, rng) == 0:
                chosen = action
    return chosen


@kernel
def boltzmann(values: Floats, temperature: float, rng: np.random.Generator) -> int:
    """Return an action with probability proportional to exp(value / temperature)."""
    best, chosen, total = greatest(values), 0, 0.0
    for action in range(len(values)):
        weight = math.exp((values[action] - best) / temperature)  # Shifted, so it cannot overflow.
        total += weight
        if rng.random() * total < weight:
            chosen = action
    return chosen
