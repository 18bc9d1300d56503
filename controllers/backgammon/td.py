"""TD(lambda) on afterstates, as in TD-Gammon (Tesauro, 1995)."""

from typing import NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.backgammon.health import health
from trundle.controllers.backgammon.network import Chances, Network, network
from trundle.controllers.backgammon.task import CHECKERS, OFF, OWN, PLACES, Board, Turn
from trundle.controllers.contract import Ending, Problem, Recipe, Transition
from trundle.controllers.learning.last_good import LastGood, last_good
from trundle.robot.arrays import Floats, Ints, LearnedInts
from trundle.robot.kernel import kernel, part
from trundle.robot.settings import Settings

MOST_TURNS = 1000  # Of a longer game, only the end is learned from.


class TDSettings(Settings):
    """TD(lambda) on a neural network, as in TD-Gammon."""

    hidden_units: int = Field(80, ge=1, le=400)
    """The sigmoid units between the inputs and the outputs."""
    features: bool = False
    """Add hand-designed inputs to the 198: pips, shots, primes, home points and contact."""
    alpha: float = Field(0.5, gt=0, le=1e9)
    """The learning rate at the start."""
    half_rate_games: float = Field(50_000, ge=1)
    """The games after which the rate has halved. After n times as many it is alpha / (1 + n)."""
    trace_decay: float = Field(0.4, ge=0, le=1)
    """Lambda: 0 learns from the next position alone, and 1 from the game's result alone."""


@part
class TDGammon(NamedTuple):
    """Makes the play with the greatest equity. The dice do all the exploring that it needs.

    It learns when a game ends, by TD(lambda)'s forward view (Sutton and Barto, 1998, section 7.2).
    To first order in alpha that makes the same changes as eligibility traces, and it touches only
    the weights of the inputs that are not zero.
    """

    network: Network
    last_good: LastGood
    alpha: float
    half_rate_games: float
    trace_decay: float
    games: LearnedInts
    turns: Ints  # Of the game under way, which the two rings below hold.
    afterstates: Board
    players: Ints
    last_reward: Floats

    def act(self, turn: Turn, explore: bool) -> int:
        if len(turn.afterstates) == 1:
            return 0
        self.network.look_at(turn.board, turn.player)
        best, best_equity = 0, -np.inf
        for play in range(len(turn.afterstates)):
            afterstate = turn.afterstates[play]
            if afterstate[OWN, OFF] == CHECKERS:
                return play
            equity = self.network.chances_after(turn.board, afterstate).equity()
            if equity > best_equity:
                best, best_equity = play, equity
        return best

    def appraise(self, turn: Turn, explore: bool) -> tuple[list[float], str]:
        judged = (self.network.chances(after, turn.player)[0] for after in turn.afterstates)
        return [chances.equity() for chances in judged], "equity"

    def learn(self, transition: Transition[Turn, int]) -> None:
        slot = self.turns[0] % MOST_TURNS
        afterstate = transition.before.afterstates[transition.action]
        for side in range(2):
            for place in range(PLACES):
                self.afterstates[slot, side, place] = afterstate[side, place]
        self.players[slot], self.last_reward[0] = transition.before.player, transition.reward
        self.turns[0] += 1

    def end_trial(self, ending: Ending) -> None:
        turns, self.turns[0] = int(self.turns[0]), 0
        if turns:
            self.last_good.before_update()
            self.look_back(turns - 1, ending == Ending.FAILED)
            sound, diverged = health(self.network)
            self.last_good.after_update(sound, diverged)
            if ending == Ending.FAILED:
                self.games[0] += 1

    def look_back(self, last: int, over: bool) -> None:
        """Move each afterstate's value Y towards its return, G = (1 - lambda) Y' + lambda G'.

        The last return is the result or, in a game that is not over, the network's own estimate.
        """
        rate = self.alpha / (1 + int(self.games[0]) / self.half_rate_games)
        points = float(self.last_reward[0])
        returns = Chances(_certain(points > 0), _certain(points > 1), _certain(points < -1))
        for turn in range(last, max(last - MOST_TURNS, -1), -1):
            player = int(self.players[turn % MOST_TURNS])
            values, terms = self.network.chances(self.afterstates[turn % MOST_TURNS], player)
            if turn == last and not over:
                returns = values
            self.network.descend(values, terms, returns, rate)
            returns = values.blended(returns, self.trace_decay)
            if self.players[(turn - 1) % MOST_TURNS] != player:
                returns = returns.for_opponent()


@kernel
def _certain(happened: bool) -> float:
    return 1.0 if happened else 0.0


def _build(problem: Problem, rng: np.random.Generator, settings: TDSettings) -> TDGammon:
    untrained = network(settings.hidden_units, settings.features, rng)
    return TDGammon(
        network=untrained,
        last_good=last_good(untrained.hidden_weights, untrained.output_weights),
        alpha=settings.alpha,
        half_rate_games=settings.half_rate_games,
        trace_decay=settings.trace_decay,
        games=np.zeros(1, np.int64),
        turns=np.zeros(1, np.int64),
        afterstates=np.zeros((MOST_TURNS, 2, PLACES), np.int8),
        players=np.zeros(MOST_TURNS, np.int64),
        last_reward=np.zeros(1),
    )


TD = Recipe(TDSettings, _build)
