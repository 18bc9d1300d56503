"""TD-Gammon's network: one hidden layer of sigmoid units, which estimates how a game will end.

It sees each board from the side of the player who has just moved, so what it learns with one
colour serves the other. All is in single precision, and in an order that the compiler may not
change, so compiled code and plain Python learn the very same weights.
"""

from typing import NamedTuple

import numpy as np

from trundle.controllers.backgammon.inputs import FEATURE_INPUTS, FEATURES, Inputs, inputs
from trundle.controllers.backgammon.task import Board
from trundle.controllers.learning.network import LearnedSingles, ScratchSingles, Singles
from trundle.robot.kernel import kernel, part

OUTPUTS = 3
ZERO, HALF, ONE, SATURATED, SIXTY_FOURTH = np.array([0, 1 / 2, 1, 15, 1 / 64], np.float32)


@part
class Chances(NamedTuple):
    """The network's outputs, for the player who has just moved. A backgammon counts as a gammon."""

    win: float
    win_gammon: float
    lose_gammon: float

    def equity(self) -> float:
        """Return the points to be expected."""
        return 2 * self.win - 1 + self.win_gammon - self.lose_gammon

    def for_opponent(self) -> "Chances":
        return Chances(1 - self.win, self.lose_gammon, self.win_gammon)

    def blended(self, other: "Chances", share: float) -> "Chances":
        """Return (1 - share) of these chances, and `share` of the others."""
        return Chances(
            self.win + share * (other.win - self.win),
            self.win_gammon + share * (other.win_gammon - self.win_gammon),
            self.lose_gammon + share * (other.lose_gammon - self.lose_gammon),
        )


@part
class Network(NamedTuple):
    hidden_weights: LearnedSingles  # By input and unit. The two inputs for the turn are the biases.
    output_weights: LearnedSingles  # By output and hidden unit.
    inputs: Inputs
    board_sums: ScratchSingles  # Into each hidden unit, for the board that `look_at` was given.
    hidden: ScratchSingles
    hidden_steps: ScratchSingles

    def look_at(self, board: Board, player: int) -> None:
        """Do the work that all the plays from a board share."""
        self.clear(self.board_sums)
        self.add_inputs(self.inputs.of_checkers(board, player), self.board_sums)

    def chances_after(self, board: Board, afterstate: Board) -> Chances:
        """Judge a play from the board of `look_at`, by adding only the inputs that it changes."""
        terms = self.inputs.add_features(afterstate, self.inputs.add_changes(board, afterstate, 0))
        for unit in range(len(self.hidden)):
            self.hidden[unit] = self.board_sums[unit]
        return self.forward(terms)

    def chances(self, afterstate: Board, player: int) -> tuple[Chances, int]:
        """Judge a board from nothing. Return the number of its terms too, for `descend`."""
        terms = self.inputs.add_features(afterstate, self.inputs.of_checkers(afterstate, player))
        self.clear(self.hidden)
        return self.forward(terms), terms

    def descend(self, outputs: Chances, terms: int, targets: Chances, rate: float) -> None:
        """Follow `chances` by w += rate * (target - output) * d output / d w, for each output."""
        hidden, steps, weights = self.hidden, self.hidden_steps, self.output_weights
        self.clear(steps)
        for row in range(OUTPUTS):
            output = outputs[row]
            step = np.float32(rate * (targets[row] - output) * output * (1 - output))
            for unit in range(len(hidden)):
                steps[unit] += step * weights[row, unit] * hidden[unit] * (ONE - hidden[unit])
                weights[row, unit] += step * hidden[unit]
        for term in range(terms):
            index, amount = self.inputs.indices[term], self.inputs.amounts[term]
            for unit in range(len(steps)):
                self.hidden_weights[index, unit] += amount * steps[unit]

    def hidden_slope(self) -> float:
        """Return the hidden units' mean derivative, at the board that was last judged."""
        total = ZERO
        for output in self.hidden:
            total += output * (ONE - output)
        return float(total) / len(self.hidden)

    def forward(self, terms: int) -> Chances:
        hidden, weights = self.hidden, self.output_weights
        self.add_inputs(terms, hidden)
        for unit in range(len(hidden)):
            hidden[unit] = sigmoid(hidden[unit])
        win = win_gammon = lose_gammon = ZERO
        for unit in range(len(hidden)):
            win += weights[0, unit] * hidden[unit]
            win_gammon += weights[1, unit] * hidden[unit]
            lose_gammon += weights[2, unit] * hidden[unit]
        return Chances(_chance(win), _chance(win_gammon), _chance(lose_gammon))

    def add_inputs(self, terms: int, sums: Singles) -> None:
        for term in range(terms):
            index, amount = self.inputs.indices[term], self.inputs.amounts[term]
            for unit in range(len(sums)):
                sums[unit] += amount * self.hidden_weights[index, unit]

    def clear(self, sums: Singles) -> None:
        for unit in range(len(sums)):
            sums[unit] = ZERO


@kernel
def sigmoid(x: np.float32) -> np.float32:
    """Return 1 / (1 + exp(-x)) to within 0.0001, in operations that vectorise, as exp does not."""
    small = -min(max(x, -SATURATED), SATURATED) * SIXTY_FOURTH
    power = ONE + small * (ONE + HALF * small)
    for _ in range(6):
        power *= power
    chance: np.float32 = ONE / (ONE + power)
    return chance


@kernel
def _chance(total: np.float32) -> float:
    return float(np.float64(sigmoid(total)))  # numba's float() would leave it single.


def network(hidden_units: int, with_features: bool, rng: np.random.Generator) -> Network:
    rows = FEATURE_INPUTS + (FEATURES if with_features else 0), OUTPUTS
    first, second = (rng.uniform(-0.3, 0.3, (n, hidden_units)).astype(np.float32) for n in rows)
    return Network(first, second, inputs(with_features), *np.zeros((3, hidden_units), np.float32))
