"""Noughts and crosses in the terminal. The person plays second, with crosses."""

from functools import partial
from typing import Any

import numpy as np

from trundle.launch.commands.playing.match import Match
from trundle.robot.errors import InputError
from trundle.sim.games.noughts.game import RESIGN, Contest, Reading, game
from trundle.sim.games.noughts.rules import CROSS, DRAWN, EMPTY, MARKS, NOUGHT, SQUARES

NUMBERS = {str(square + 1): square for square in range(SQUARES)}
VERDICTS = {NOUGHT: ("O wins.", -1), CROSS: ("You win.", 1), DRAWN: ("It is a draw.", 0)}


class MenaceMatch(Match):
    introduction = "You are X, and O moves first. Type the number of a square, or resign."
    learns = True

    def seated(self, rig: Any, rng: np.random.Generator) -> Contest:
        return Contest(game(), opponent=self)

    def step(self, action: int) -> Any:
        legal = action in np.flatnonzero(self.read().board == EMPTY)
        self.person.say(f"O takes {action + 1}." if legal else "O resigns.")
        return super().step(action)

    def act(self, turn: Reading, explore: bool) -> int:
        """Take the person's turn."""
        self.person.say(_drawn(turn))
        return self.person.ask("Your square: ", partial(_understood, turn))

    def conclude(self) -> float:
        end: Reading = self.read()
        words, points = VERDICTS[end.result]
        self.person.say(f"{_drawn(end)}\n{words}")
        return points


def _understood(turn: Reading, text: str) -> int:
    if text == "resign":
        return RESIGN
    free = [number for number, square in NUMBERS.items() if turn.board[square] == EMPTY]
    if text in free:
        return NUMBERS[text]
    cause = "That is not a square"
    if text in NUMBERS:
        cause = f"Square {text} already has an {MARKS[turn.board[NUMBERS[text]]]}"
    raise InputError(f"{cause}. Type {', '.join(free)}, resign or quit.")


def _drawn(turn: Reading) -> str:
    """Return the board. While the game is on, each empty square shows its number."""
    shown = [
        number if turn.player and mark == EMPTY else MARKS[mark]
        for number, mark in zip(NUMBERS, turn.board, strict=True)
    ]
    rows = (f"   {' | '.join(shown[first : first + 3])}\n" for first in (0, 3, 6))
    return "\n" + "  ---+---+---\n".join(rows)
