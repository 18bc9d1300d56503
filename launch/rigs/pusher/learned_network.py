"""What a box-pusher's network has learned. It reads ranges, not gates, so it is shown a room."""

import math
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from trundle.controllers import Ending
from trundle.controllers.contract import Agent
from trundle.launch.pictures.knowledge import favourite, values_at
from trundle.launch.pictures.palette import AMBER, BLUE, GREEN, INK, PALE_BLUE, RED, UNKNOWN
from trundle.robot.arrays import Floats
from trundle.robot.pusher import Body, Move
from trundle.sim.fast.pusher.model import planar_pusher
from trundle.sim.pusher.geometry import COS, SIN, X, Y
from trundle.sim.pusher.room import Room

if TYPE_CHECKING:
    from matplotlib.figure import Figure


PLACES = 11  # Of the box, along each axis.
COLOURS = {
    Move.LEFT_45: BLUE,
    Move.LEFT_22: PALE_BLUE,
    Move.FORWARD: GREEN,
    Move.RIGHT_22: AMBER,
    Move.RIGHT_45: RED,
}


def draw_first_moves(figure: "Figure", agent: Agent, body: Body, room: Room) -> None:
    from matplotlib.colors import ListedColormap
    from matplotlib.patches import Patch

    reach_m = min(room.length_m, room.width_m) / 2 - room.box_size_m
    places_m = np.linspace(-reach_m, reach_m, PLACES)
    moves = first_moves(agent, body, room, places_m)
    if np.isnan(moves).all():
        return
    figure.set_layout_engine("none")  # Fixed margins are quicker.
    axes = figure.add_axes((0.07, 0.12, 0.45, 0.85), aspect="equal")
    colours = ListedColormap([COLOURS[move] for move in Move]).with_extremes(bad=UNKNOWN)
    axes.pcolormesh(places_m, places_m, moves, cmap=colours, vmin=0, vmax=len(Move) - 1, ec="w")
    axes.plot(0, 0, "^", color=INK, markersize=12)
    axes.set(xlabel="the box: metres to the right", ylabel="metres ahead")
    keys = [Patch(color=colour, label=move.name) for move, colour in COLOURS.items()]
    figure.legend(handles=keys, loc="upper left", bbox_to_anchor=(0.55, 0.7))
    figure.text(
        0.56,
        0.75,
        "The network's first move in a trial, from the middle\nof a room with one box, for each "
        "place of that box.\nLater moves also depend on what it remembers.",
    )


def first_moves(agent: Agent, body: Body, room: Room, places_m: Floats) -> Floats:
    """Return the move for a box so far ahead, by row, and so far to the right. NaN is none."""
    bare = room.model_copy(update={"boxes": 1, "obstacles": ()})
    world = planar_pusher(body, bare, np.random.default_rng(0))
    world.reset()
    world.floor.pose[:] = 0, 0, math.pi / 2
    moves, names = np.full((len(places_m),) * 2, np.nan), [move.name for move in Move]
    agent.controller.end_trial(Ending.INTERRUPTED)  # Or it would go on from its last checkpoint.
    for (row, y), (column, x) in product(enumerate(places_m), repeat=2):
        if max(abs(x), abs(y)) > body.radius_m + room.box_size_m / 2:
            world.floor.rects[0, [X, Y, COS, SIN]] = x, y, 1, 0
            moves[row, column] = favourite(values_at(agent, world.read(), names)[0])
    return moves
