"""The players that learn nothing: one by rules of thumb, and one at random."""

from typing import NamedTuple

import numpy as np

from trundle.controllers.backgammon.features import (
    home_points,
    in_contact,
    pips,
    prime,
    shots,
)
from trundle.controllers.backgammon.task import BAR, HOME, OFF, OTHER, OWN, Board, Turn
from trundle.controllers.contract import Ending, Problem, Recipe, Transition
from trundle.controllers.learning.exploration import one_of
from trundle.robot.arrays import constant
from trundle.robot.kernel import kernel, large_kernel, part
from trundle.robot.settings import Settings

# What holding each place is worth, in pips: most for the heart of a prime, then for an anchor.
WORTH_PIPS = constant(
    [0, 1, 2, 4, 7, 8, 8, 6, 4, 3, 2, 2, 1, 2, 1, 1, 1, 1, 3, 3, 5, 4, 2, 1, 1, 0]
)


@part
class Heuristic(NamedTuple):
    """Hits, makes points and primes, and leaves few shots. In a race it hurries home."""

    def act(self, turn: Turn, explore: bool) -> int:
        best, best_merit = 0, -np.inf
        for play in range(len(turn.afterstates)):
            merit = _merit_pips(turn.board, turn.afterstates[play])
            if merit > best_merit:
                best, best_merit = play, merit
        return best

    def appraise(self, turn: Turn, explore: bool) -> tuple[list[float], str]:
        return [_merit_pips(turn.board, after) for after in turn.afterstates], "merit"

    def learn(self, transition: Transition[Turn, int]) -> None:
        pass

    def end_trial(self, ending: Ending) -> None:
        pass


@large_kernel
def _merit_pips(board: Board, afterstate: Board) -> float:
    return _progress_pips(afterstate) + (_position_pips(afterstate) if in_contact(board) else 0.0)


@kernel
def _progress_pips(board: Board) -> float:
    """Favour bearing off, then bringing checkers home, then spreading them over its points."""
    merit = 4.0 * int(board[OWN, OFF])
    for place in range(1, BAR + 1):
        checkers = int(board[OWN, place])
        merit += 0.1 * min(checkers, 1) if place <= HOME else -0.7 * (place - HOME + 1) * checkers
    return merit


@kernel
def _position_pips(board: Board) -> float:
    merit = pips(board, OTHER) + 0.4 * prime(board, OWN) ** 2
    for point in range(1, BAR):
        merit += float(WORTH_PIPS[point]) if board[OWN, point] > 1 else 0.0
    merit += int(board[OTHER, BAR]) * (2 + home_points(board, OWN))
    return merit - shots(board, OWN) / 36 * (10 + 5 * home_points(board, OTHER))


@part
class RandomPlayer(NamedTuple):
    rng: np.random.Generator

    def act(self, turn: Turn, explore: bool) -> int:
        return one_of(len(turn.afterstates), self.rng)

    def appraise(self, turn: Turn, explore: bool) -> tuple[None, str]:
        return None, "it chooses at random"

    def learn(self, transition: Transition[Turn, int]) -> None:
        pass

    def end_trial(self, ending: Ending) -> None:
        pass


def _heuristic(problem: Problem, rng: np.random.Generator, settings: Settings) -> Heuristic:
    return Heuristic()


def _random(problem: Problem, rng: np.random.Generator, settings: Settings) -> RandomPlayer:
    return RandomPlayer(rng)


HEURISTIC = Recipe(Settings, _heuristic)
RANDOM = Recipe(Settings, _random)
