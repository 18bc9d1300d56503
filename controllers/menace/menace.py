"""The Machine Educable Noughts And Crosses Engine (Michie, 1961)."""

from collections.abc import Callable
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.contract import Ending, Problem, Transition
from trundle.controllers.learning.exploration import greedy, one_of
from trundle.controllers.menace.cabinet import NO_BOX, Cabinet
from trundle.controllers.menace.task import POSITIONS, RESIGN, SQUARES, Turn
from trundle.robot.arrays import Floats, Ints, Learned, constant
from trundle.robot.errors import InputError
from trundle.robot.kernel import kernel, part
from trundle.robot.settings import Settings

MOST_BEADS = 1000
Count = Annotated[int, Field(ge=1, le=MOST_BEADS)]


@part
class Menace(NamedTuple):
    """Moves by drawing a bead from the position's box. Frozen, it takes the commonest colour.

    After a game, each box that it opened gains or loses beads of the colour that was drawn.
    """

    beads: Learned  # By box and colour.
    second_beads: Learned  # The second player's boxes, which it needs only to play itself.
    openings: Learned  # By box, of both sets: in how many finished games.
    open_boxes: Ints  # A row for each move of this game: its box, or NO_BOX, and the colour.
    cabinet: Cabinet
    first_beads: Floats
    changes: tuple[float, float, float]  # After a loss, a draw and a win.
    resigns: bool
    rng: np.random.Generator

    def act(self, turn: Turn, explore: bool) -> int:
        box = self.box_for(turn)
        if box == NO_BOX:
            return _first_place_of(0, turn.board)
        beads = self.on_opening(box)
        if _total(beads) == 0:
            return RESIGN
        colour = _drawn(beads, self.rng) if explore else greedy(beads, self.rng)
        return int(self.cabinet.squares[turn.state, colour])

    def learn(self, transition: Transition[Turn, int]) -> None:
        turn, square, reward, _, over = transition
        opened, move = self.box_for(turn), int(self.cabinet.marks[turn.state])
        if square != RESIGN:
            self.open_boxes[move, 0] = opened
            self.open_boxes[move, 1] = _first_place_of(square, self.cabinet.squares[turn.state])
        if over:
            verdict = int(reward > 0) - int(reward < 0)  # For the side that moved last.
            for earlier in range(move + 1):
                box, colour = self.open_boxes[earlier, 0], self.open_boxes[earlier, 1]
                if box != NO_BOX:
                    own = verdict if (move - earlier) % 2 == 0 else -verdict
                    self.reinforce(box, colour, self.changes[1 + own])

    def end_trial(self, ending: Ending) -> None:
        for move in range(SQUARES):
            self.open_boxes[move, 0] = NO_BOX

    def appraise(self, turn: Turn, explore: bool) -> tuple[Floats | None, str]:
        box = self.box_for(turn)
        if box == NO_BOX:
            return None, "only one square is left"
        if not (beads := self.on_opening(box)).any():
            return None, "its box is empty, so it resigns"
        counts = np.full(RESIGN + 1, -np.inf)
        counts[self.cabinet.squares[turn.state]] = np.where(beads, beads, -np.inf)
        return counts, "count of beads"

    def reinforce(self, box: int, colour: int, change: float) -> None:
        beads, opened = self.held_in(box), self.on_opening(box)
        for each in range(SQUARES):
            beads[each] = opened[each]
        beads[colour] = max(0.0, beads[colour] + change)
        self.openings[box] += 1

    def on_opening(self, box: int) -> Floats:
        """Return the beads to draw from. An empty box is refilled, unless that means resigning."""
        beads = self.held_in(box)
        return beads if self.resigns or _total(beads) else self.first_beads[box]

    def held_in(self, box: int) -> Floats:
        second = box - len(self.beads)
        beads: Floats = self.beads[box] if second < 0 else self.second_beads[second]
        return beads

    def box_for(self, turn: Turn) -> int:
        if not 0 <= turn.state < POSITIONS:  # Compiled code would read outside its table.
            raise InputError("MENACE needs the position as the state. Mend the task's observe().")
        return int(self.cabinet.boxes[turn.state])


@kernel
def _drawn(beads: Floats, rng: np.random.Generator) -> int:
    bead, colour = float(one_of(int(_total(beads)), rng)), 0
    while bead >= beads[colour]:
        bead -= beads[colour]
        colour += 1
    return colour


@kernel
def _total(beads: Floats) -> float:
    total = 0.0
    for count in beads:
        total += count
    return total


@kernel
def _first_place_of(wanted: int, numbers: Ints) -> int:
    place = 0
    while numbers[place] != wanted:
        place += 1
    return place


class MenaceSettings(Settings):
    beads: tuple[Count, Count, Count, Count] = (4, 3, 2, 1)
    """The beads of each colour in a fresh box, for each of its four turns."""
    win: int = Field(3, ge=-MOST_BEADS, le=MOST_BEADS)
    """The beads that each move of a won game gains."""
    draw: int = Field(1, ge=-MOST_BEADS, le=MOST_BEADS)
    """The beads that each move of a drawn game gains."""
    loss: int = Field(-1, ge=-MOST_BEADS, le=0)
    """The change in beads for each move of a lost game."""
    resigns: bool = False
    """Whether it resigns on opening an empty box. If not, that box is refilled."""


def menace(
    sorted_boxes: Callable[[], Cabinet],
    problem: Problem,
    rng: np.random.Generator,
    settings: MenaceSettings,
) -> Menace:
    cabinet = sorted_boxes()
    turns, second = np.divmod(np.count_nonzero(cabinet.labels, axis=1), 2)
    fresh = cabinet.colours * np.array(settings.beads, float)[turns, None]
    return Menace(
        beads=fresh[second == 0],
        second_beads=fresh[second == 1],
        openings=np.zeros(len(fresh)),
        open_boxes=np.full((SQUARES, 2), NO_BOX, np.int64),
        cabinet=cabinet,
        first_beads=constant(fresh),
        changes=(float(settings.loss), float(settings.draw), float(settings.win)),
        resigns=settings.resigns,
        rng=rng,
    )
