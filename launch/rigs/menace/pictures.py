"""Pictures of noughts and crosses, and of the beads in MENACE's boxes."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from trundle.controllers.contract import Agent
from trundle.controllers.menace.menace import Menace
from trundle.launch.pictures.knowledge import never_learned
from trundle.launch.pictures.palette import AMBER, BLUE, GREY, INK, PALE_BLUE, RED
from trundle.launch.pictures.pictures import Pictures
from trundle.launch.pictures.sketch import Label, Point, Shape, Sketch, arc, moved, rectangle
from trundle.sim.games.noughts.game import Reading
from trundle.sim.games.noughts.rules import CROSS, EMPTY, LINES, MARKS, NOUGHT, SQUARES

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


INKS = {NOUGHT: BLUE, CROSS: RED}
STROKES = {
    NOUGHT: [arc((0, 0), 0.29, 0, math.pi + 0.1)],
    CROSS: [[(-0.27, -0.27), (0.27, 0.27)], [(-0.27, 0.27), (0.27, -0.27)]],
}
RULES = [[(side, -1.5), (side, 1.5)] for side in (-0.5, 0.5)]
RULES += [[(y, x) for x, y in rule] for rule in RULES]
SECOND_TURN_BOXES = 12


class MenacePictures(Pictures):
    def sketch(self, reading: Reading, truth: dict[str, Any] | None) -> Sketch:
        board = reading.board.tolist()
        won = {n for line in LINES if all(board[n] == reading.result for n in line) for n in line}
        shapes = [Shape(rectangle(_centre(n), 1, 1), AMBER, 0.35) for n in won if board[n]]
        shapes += [Shape(rule, INK, width=0.04) for rule in RULES]
        labels = [Label((0, -1.8), str(reading), 0.24, INK)]
        for square, mark in enumerate(board):
            if mark == EMPTY:
                labels.append(Label(_centre(square), str(square + 1), 0.2, GREY))
            else:
                strokes = [Shape(stroke, INKS[mark], width=0.09) for stroke in STROKES[mark]]
                shapes += moved(strokes, *_centre(square), 0)
        return Sketch((-1.85, -2.05, 1.85, 1.65), shapes, labels)

    def draw_learned(self, figure: "Figure", agent: Agent) -> None:
        if not isinstance(menace := agent.controller, Menace):
            return
        axes = figure.subplots()
        _draw_box(axes, menace, 0, (-5.6, -3.8), 2)
        busiest = 1 + np.argsort(-menace.openings[1 : 1 + SECOND_TURN_BOXES], kind="stable")
        for place, box in enumerate(busiest):
            _draw_box(axes, menace, box, (3.7 * (place % 4), -3.9 * (place // 4)), 1)
        axes.set(xlim=(-9, 13), ylim=(-10, 1.6), aspect="equal")
        axes.set_axis_off()
        figure.suptitle(
            "The beads in its first box, and in the twelve for its second move. "
            "A blank square mirrors one with a number."
        )

    def unvisited(self, agent: Agent) -> tuple[Sequence[str], int] | None:
        if not isinstance(menace := agent.controller, Menace):
            return None

        def describe(box: int) -> str:
            rows = menace.cabinet.labels[box].reshape(3, 3)
            return " / ".join("".join(MARKS[n].replace(" ", "·") for n in row) for row in rows)

        return never_learned(menace.openings[: len(menace.beads)], describe)


def _centre(square: int) -> Point:
    return square % 3 - 1, 1 - square // 3


def _draw_box(axes: "Axes", menace: Menace, box: int, middle: Point, scale: float) -> None:
    beads, board = menace.beads[box], menace.cabinet.labels[box]
    centred: dict[str, Any] = {"ha": "center", "va": "center"}
    broken_line = [point for rule in RULES for point in (*rule, (math.nan, math.nan))]
    axes.plot(*(middle + scale * np.array(broken_line)).T, color=GREY, linewidth=0.8)
    for square in range(SQUARES):
        x, y = middle + scale * np.array(_centre(square))
        if mark := board[square]:
            axes.text(x, y, MARKS[mark], color=INKS[mark], size=14, weight="bold", **centred)
        elif menace.cabinet.colours[box, square]:
            count = beads[square]
            if count:
                corners = np.transpose(rectangle((x, y), scale, scale))
                axes.fill(*corners, color=PALE_BLUE, alpha=count / beads.sum(), linewidth=0)
            text = f"{count:.0f}" if count < 10_000 else f"{count / 1000:.0f}k"
            axes.text(x, y, text, size=7.5 * scale, **centred)
    games = "1 game" if menace.openings[box] == 1 else f"{menace.openings[box]:,.0f} games"
    axes.text(middle[0], middle[1] - 1.5 * scale - 0.35, games, size=8, color=GREY, **centred)
