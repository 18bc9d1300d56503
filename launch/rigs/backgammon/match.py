"""Backgammon in the terminal. The person is Black, drawn as X, and sits at the bottom."""

from functools import partial
from typing import Any

import numpy as np

from trundle.controllers.backgammon.features import pips
from trundle.launch.commands.playing.match import Match
from trundle.robot.errors import InputError
from trundle.sim.games.backgammon.game import BLACK, Contest, Reading, game
from trundle.sim.games.backgammon.notation import written
from trundle.sim.games.backgammon.parsing import parse_play
from trundle.sim.games.backgammon.rules import BAR, MOVER, OFF, OTHER, Board, opposite

WIDTH = 80
ROWS = 5  # Of checkers on a point. A taller stack ends in its number.
WINS = {1: "1 point", 2: "a gammon: 2 points", 3: "a backgammon: 3 points"}


class BackgammonMatch(Match):
    introduction = (
        "You are X. You move from 24 down to 1, and bear off at the bottom right. O moves up.\n"
        "Type a play such as 24/18 13/11, 8/5(2), bar/22 or 6/off, or ? for all legal plays."
    )
    substitute = "heuristic"

    def seated(self, rig: Any, rng: np.random.Generator) -> Contest:
        return Contest(game(rng), opponent=self)

    def step(self, action: int) -> Any:
        turn = self.read()
        if 0 <= action < len(turn.afterstates):  # If not, the world refuses it.
            play = written(turn.board, turn.dice, turn.afterstates[[action]], opposite)[0]
            deed = f"plays {play}" if play else "cannot move"
            self.person.say(f"O rolls {turn.roll()} and {deed}.")
        return super().step(action)

    def act(self, turn: Reading, explore: bool) -> int:
        """Take the person's turn."""
        self.person.say(drawn(turn.board))
        if np.array_equal(turn.afterstates[0], turn.board):
            self.person.say(f"You roll {turn.roll()} and cannot move.")
            return 0
        return self.person.ask(f"You roll {turn.roll()}. Your play: ", partial(_understood, turn))

    def conclude(self) -> float:
        end: Reading = self.read()
        won = end.player == BLACK
        self.person.say(drawn(end.board if won else end.board[::-1]))
        self.person.say(f"{'You win' if won else 'O wins'} {WINS[end.points]}.")
        return end.points if won else -end.points


def _understood(turn: Reading, text: str) -> int:
    if text in ("?", "help"):
        plays = written(turn.board, turn.dice, turn.afterstates)
        width = max(map(len, plays)) + 3
        row = "".join(play.ljust(width) for play in plays)
        raise InputError("\n".join(_chunks(row, WIDTH // width * width)))
    return parse_play(text, turn.board, turn.dice, turn.afterstates)


def _chunks(text: str, length: int) -> list[str]:
    return [text[start : start + length].rstrip() for start in range(0, len(text), length)]


def drawn(board: Board) -> str:
    """Return the board from the mover's side, as X. The bar's halves are beside the entries."""
    top, bottom = [*range(13, 19), BAR, *range(19, 25)], [*range(12, 6, -1), OFF, *range(6, 0, -1)]
    edge = _line(13 * ["---"], "+")
    lines = [
        _line([f"{place:>2} " if place != BAR else "   " for place in top], " "),
        edge + _standing(board, OTHER, "O"),
        *(_line([_cell(board, place, row) for place in top]) for row in range(ROWS)),
        _line([*6 * ["   "], "BAR", *6 * ["   "]]),
        *(_line([_cell(board, place, row) for place in bottom]) for row in range(ROWS)[::-1]),
        edge + _standing(board, MOVER, "X"),
        _line([f"{place:>2} " if place != OFF else "   " for place in bottom], " "),
    ]
    return "\n".join(["", *lines, ""])


def _line(cells: list[str], wall: str = "|") -> str:
    return wall.join([" ", "".join(cells[:6]), cells[6], "".join(cells[7:]), ""]).rstrip()


def _cell(board: Board, place: int, row: int) -> str:
    own = board[MOVER, place] if place != OFF else 0
    other = board[OTHER, opposite(place)] if place != BAR else 0
    count, mark = (own, "X") if own else (other, "O")
    if row == ROWS - 1 and count > ROWS:
        return f"{count:>2} "
    return f" {mark} " if count > row else "   "


def _standing(board: Board, side: int, mark: str) -> str:
    return f"  {mark}: {pips(board, side)} pips to go, {board[side, OFF]} off"
