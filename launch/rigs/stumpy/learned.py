"""What the crawler has learned: its gait, as a graph of poses."""

from typing import TYPE_CHECKING

import numpy as np

from trundle.controllers.contract import Agent
from trundle.launch.pictures.knowledge import favourite, values_at
from trundle.launch.pictures.palette import BLUE, DARK_WOOD, GREY, WOOD
from trundle.robot.stumpy import Body, Move, Reading
from trundle.robot.stumpy.reading import NO_MOVE, Pose

if TYPE_CHECKING:
    from matplotlib.figure import Figure


MOVES = [move.name for move in Move]


def draw_gait(figure: "Figure", agent: Agent, body: Body) -> None:
    grid = body.grid()
    poses = [grid.pose(number) for number in range(grid.poses())]
    leads_to = {}
    for pose in poses:
        move = favourite(values_at(agent, Reading(pose, NO_MOVE, 0.0), MOVES)[0])
        if move is not None:
            leads_to[pose] = grid.after(pose, move)
    if not leads_to:
        return
    axes, gait = figure.subplots(), cycling(leads_to)
    size = (110 / max(grid.shoulders, grid.elbows)) ** 2
    grounded = {pose for pose in poses if body.tip_m(body.angles(pose))[1] < 0}
    for some, label, fill in (
        (set(poses) - grounded, "pose with the tip in the air", "white"),
        (grounded, "pose with the tip on the floor", WOOD),
    ):
        shoulders, elbows = zip(*some, strict=True)
        axes.scatter(elbows, shoulders, size, fill, edgecolors=DARK_WOOD, label=label)
    for some, label, colour, width in (
        (leads_to.keys() - gait, "its move from any other pose", GREY, 0.005),
        (gait, "the gait: the cycle that it repeats", BLUE, 0.011),
    ):
        if some:
            starts = np.array(list(some))[:, ::-1]
            ways = np.array([leads_to[pose] for pose in some])[:, ::-1] - starts
            arrows = *(starts + 0.2 * ways).T, *(0.6 * ways).T
            axes.quiver(*arrows, color=colour, width=width, angles="xy", scale_units="xy", scale=1)
            axes.plot([], [], color=colour, linewidth=300 * width, label=label)
    axes.set_xticks(range(grid.elbows), [f"{angle:g}°" for angle in body.elbow_deg])
    axes.set_yticks(range(grid.shoulders), [f"{angle:g}°" for angle in body.shoulder_deg])
    axes.set(xlabel="elbow: retracted to extended", ylabel="shoulder: lowered to raised")
    axes.set(xlim=(-0.5, grid.elbows - 0.5), ylim=(-0.5, grid.shoulders - 0.5))
    figure.legend(loc="outside right center", labelspacing=1.6, markerscale=16 / size**0.5)


def cycling(leads_to: dict[Pose, Pose]) -> set[Pose]:
    """Return the poses that the moves come back to, again and again."""
    poses = {pose for pose, after in leads_to.items() if after != pose}
    while (reached := {leads_to[pose] for pose in poses} & poses) != poses:
        poses = reached
    return poses
