"""Pictures of the backgammon board, and of what the network has learned."""

from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from trundle.controllers.backgammon.td import TDGammon
from trundle.controllers.contract import Agent
from trundle.launch.pictures.outcome import Outcome
from trundle.launch.pictures.palette import BLUE, DARK_WOOD, GREY, INK, RED, WOOD
from trundle.launch.pictures.pictures import Pictures
from trundle.launch.pictures.sketch import Label, Point, Shape, Sketch, disc, rectangle
from trundle.sim.games.backgammon.game import BLACK, WHITE, Reading, game
from trundle.sim.games.backgammon.notation import written
from trundle.sim.games.backgammon.rules import BAR, OFF, opposite

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


# The unit is a checker's width, and the origin is the middle of the bar.
EDGE_Y, TRAY_X, STACK = 5.8, 7.3, 5
FELT, IVORY = "#f4e7cf", "#ffffff"
FACES, MARKS = (IVORY, INK), (INK, IVORY)  # By colour.


class BackgammonPictures(Pictures):
    # Against itself it wins half of its games, however well it plays. Their length shows its style.
    progress = Outcome("turns", "turns a game, in self-play", "steps", "trials")

    def sketch(self, reading: Reading, truth: dict[str, Any] | None) -> Sketch:
        """Show the board from White's side, and the dice in the colour of who is to play."""
        shapes, labels = _empty_board()
        for colour in (WHITE, BLACK):
            for place, count in enumerate(reading.board[colour ^ reading.player].tolist()):
                x, up = _column(place, colour)
                for row in range(min(count, STACK)):
                    centre = x, -up * (EDGE_Y - 0.5 - row)
                    shapes += [
                        Shape(disc(centre, 0.48), INK),
                        Shape(disc(centre, 0.42), FACES[colour]),
                    ]
                if count > STACK:
                    labels.append(Label(centre, str(count), 0.5, MARKS[colour]))
        for x, die in zip((2.9, 4.1), reading.dice, strict=True):
            if die:
                shapes += _die((x, 0), FACES[reading.player])
                labels.append(Label((x, 0), str(die), 0.6, MARKS[reading.player]))
        labels.append(Label((-3.5, 0), str(reading), 0.5, INK))
        return Sketch((-7, -6.8, 8.3, 6.8), shapes, labels)

    def draw_learned(self, figure: "Figure", agent: Agent) -> None:
        if isinstance(agent.controller, TDGammon):
            openings, weights = figure.subplots(1, 2)
            _draw_openings(openings, agent.controller)
            _draw_weights(figure, weights, agent.controller.network.hidden_weights)


def _column(place: int, colour: int) -> tuple[float, int]:
    """Return where a colour's place is, and whether it is stacked up (1) or down (-1)."""
    if place in (OFF, BAR):
        up = 1 if colour == WHITE else -1
        return (TRAY_X, up) if place == OFF else (0.0, -up)
    point = place if colour == WHITE else opposite(place)
    x = 7 - min(point, opposite(point))
    return (x if x > 0 else x - 1), (1 if point <= 12 else -1)


def _empty_board() -> tuple[list[Shape], list[Label]]:
    shapes = [Shape(rectangle((0.65, 0), 14.9, 2 * EDGE_Y + 0.6), DARK_WOOD)]
    for x, width in ((-3.5, 6), (3.5, 6), (TRAY_X, 1.05)):
        shapes.append(Shape(rectangle((x, 0), width, 2 * EDGE_Y), FELT))
    labels = []
    for point in range(1, BAR):
        x, up = _column(point, WHITE)
        corners = [(x - 0.48, -up * EDGE_Y), (x + 0.48, -up * EDGE_Y), (x, -up)]
        shapes.append(Shape(corners, WOOD if point % 2 else RED))
        labels.append(Label((x, -up * (EDGE_Y + 0.65)), str(point), 0.42, INK))
    return shapes, labels


def _die(centre: Point, face: str) -> list[Shape]:
    return [Shape(rectangle(centre, 1, 1), INK), Shape(rectangle(centre, 0.88, 0.88), face)]


def _draw_openings(axes: "Axes", player: TDGammon) -> None:
    opening, names, equities = game(np.random.default_rng(0)), [], []
    for low, high in combinations(range(1, 7), 2):
        opening.offer(high, low)
        turn = opening.read()
        values, _ = player.appraise(turn, False)
        play = written(turn.board, turn.dice, turn.afterstates[[np.argmax(values)]])[0]
        names.append(f"{turn.roll()}: {play}")
        equities.append(max(values))
    order = np.argsort(equities)
    axes.barh(np.array(names)[order], np.array(equities)[order], color=BLUE)
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.set(title="Its play of each opening roll", xlabel="points that it expects to win")


def _draw_weights(figure: "Figure", axes: "Axes", weights: NDArray[np.float32]) -> None:
    limit = float(np.quantile(abs(weights), 0.99))
    image = axes.imshow(
        weights.T, cmap="RdBu", vmin=-limit, vmax=limit, aspect="auto", interpolation="nearest"
    )
    axes.set_xticks([48, 144], ["its own points,\n1 to 24", "the opponent's,\n1 to 24"])
    axes.tick_params(axis="x", length=0)
    for boundary in (95.5, 191.5):
        axes.axvline(boundary, color=INK, linewidth=0.8)
    axes.set(title="Weights from the inputs", ylabel="hidden unit")
    figure.colorbar(image, ax=axes)
