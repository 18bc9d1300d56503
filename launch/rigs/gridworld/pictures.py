"""Pictures of a grid world, and of the values learned in it beside the exact ones."""

from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from trundle.controllers.contract import Agent
from trundle.controllers.learning.td import TemporalDifference
from trundle.launch.pictures.knowledge import favourite, values_at
from trundle.launch.pictures.palette import BLUE, FLOOR, GREEN, GREY, INK, RED
from trundle.launch.pictures.pictures import Pictures
from trundle.launch.pictures.sketch import Label, Shape, Sketch, disc, moved, rectangle
from trundle.launch.rigs.gridworld.exam import estimates_of
from trundle.robot.arrays import Floats
from trundle.sim.games.gridworld.grid import HEADINGS, Grid, Move
from trundle.sim.games.gridworld.model import NO_MOVE, Reading
from trundle.sim.games.gridworld.solution import solve
from trundle.sim.games.gridworld.text import WALL

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.image import AxesImage


LONGEST_WITH_NUMBERS, LONGEST_WITH_ARROWS = 10, 30  # A grid's longer side, in cells.


class GridPictures(Pictures):
    def sketch(self, reading: Reading, truth: dict[str, Any] | None) -> Sketch:
        """Show the walker, pointing the way that it last meant to go."""
        (bounds, shapes, labels), place = self._empty, self.rig.world.cells().places[reading.cell]
        walker = [Shape(disc((0, 0), 0.3), BLUE, 0.35 if reading.left else 1)]
        if reading.action != NO_MOVE and not reading.left:
            walker.append(Shape([(0, 0.2), (-0.13, -0.1), (0.13, -0.1)], "#ffffff"))
        if not reading.left:  # An exit's label would show through it.
            labels = [label for label in labels if label.centre != place]
        turned = moved(walker, place[0], place[1], -reading.action * np.pi / 2)
        return Sketch(bounds, [*shapes, *turned], labels)

    def draw_learned(self, figure: "Figure", agent: Agent) -> None:
        grid, (exact, best_moves) = self.rig.world.cells(), solve(self.rig.world)
        estimates = estimates_of(agent)
        learned = np.array([estimates[cell].max() for cell in range(len(exact))])
        if np.isnan(learned).all():
            return
        left, right = figure.subplots(1, 2)
        arrows, limit = max(grid.size()) <= LONGEST_WITH_ARROWS, abs(exact).max() or 1.0
        image = _draw_values(left, grid, learned, limit)
        _draw_values(right, grid, exact, limit)
        left.set_title("U, as learned, and its moves" if arrows else "U, as learned")
        right.set_title("U*, by value iteration" + (", and the best moves" if arrows else ""))
        if arrows:
            _draw_moves(left, grid, self._moves(agent))
            _draw_moves(right, grid, best_moves)
        figure.colorbar(image, ax=[left, right], shrink=0.7)

    def describe(self, state: int, agent: Agent) -> str:
        places = self.rig.world.cells().places
        by_cell = agent.problem.states == len(places)
        return f"cell {places[state]}" if by_cell else super().describe(state, agent)

    def _moves(self, agent: Agent) -> ArrayLike:
        """Return whether it makes each move, by cell."""
        if isinstance(learner := getattr(agent.controller, "learner", None), TemporalDifference):
            return learner.policy.preferences
        cells, names = range(len(self.rig.world.cells().places)), self.rig.actions
        chosen = (favourite(values_at(agent, Reading(cell), names)[0]) for cell in cells)
        return [[move == way for way in Move] for move in chosen]

    @cached_property
    def _empty(self) -> Sketch:
        grid: Grid = self.rig.world.cells()
        width, height = grid.size()
        right, top = width + 0.5, height + 0.5
        shapes = [Shape(rectangle(((1 + width) / 2, (1 + height) / 2), width, height), FLOOR)]
        labels = []
        for cell in np.flatnonzero(grid.exits):
            place, payoff = grid.places[cell], grid.payoffs[cell]
            shapes.append(Shape(rectangle(place, 1, 1), GREEN if payoff >= 0 else RED))
            text = f"{payoff:+g}"
            labels.append(Label(place, text, min(0.36, 1.4 / len(text)), "#ffffff"))
        for down, row in enumerate(grid.rows):
            x = 0.5
            for typed, run in groupby(row.cells):
                length = len(list(run))
                if typed == WALL:
                    shapes.append(Shape(rectangle((x + length / 2, height - down), length, 1), INK))
                x += length
        lines = [[(x + 0.5, 0.5), (x + 0.5, top)] for x in range(width + 1)]
        lines += [[(0.5, y + 0.5), (right, y + 0.5)] for y in range(height + 1)]
        shapes += [Shape(line, GREY, width=0.02) for line in lines]
        return Sketch((0.4, 0.4, right + 0.1, top + 0.1), shapes, labels)


def _draw_values(axes: "Axes", grid: Grid, utilities: Floats, limit: float) -> "AxesImage":
    (width, height), (xs, ys) = grid.size(), np.transpose(grid.places)
    image = np.full((height, width), np.nan)
    image[ys - 1, xs - 1] = utilities
    axes.set_facecolor(INK)  # It shows where the walls are.
    axes.locator_params(integer=True, min_n_ticks=1)
    if max(width, height) <= LONGEST_WITH_NUMBERS:
        size, digits = min(13, 65 / max(width, height)), 3 if limit < 10 else 1
        for (x, y), value in zip(grid.places, utilities, strict=True):
            ink = "white" if abs(value) > 0.6 * limit else INK
            axes.text(x, y, f"{value:.{digits}f}", color=ink, size=size, ha="center", va="center")
    extent = 0.5, width + 0.5, 0.5, height + 0.5
    return axes.imshow(image, "RdBu", vmin=-limit, vmax=limit, origin="lower", extent=extent)


def _draw_moves(axes: "Axes", grid: Grid, chosen: ArrayLike) -> None:
    """Put an arrowhead at the side of each floor cell that a move leaves by."""
    size = (45 / max(grid.size())) ** 2 + 6
    for way, heading, marker in zip(np.transpose(chosen), HEADINGS, "^>v<", strict=True):
        xs, ys = (np.array(grid.places)[(way > 0) & ~grid.exits] + 0.39 * np.array(heading)).T
        axes.scatter(xs, ys, s=size, c="white", marker=marker, edgecolors=INK, linewidths=0.5)
