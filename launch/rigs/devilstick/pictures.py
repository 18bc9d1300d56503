"""Pictures of the devil stick."""

from typing import TYPE_CHECKING, Any

import numpy as np

from trundle.controllers.contract import Agent
from trundle.controllers.devilstick.juggler import STATES, Juggler
from trundle.launch.pictures.palette import BLUE, DARK_WOOD, FLOOR, GREY, RED, WOOD
from trundle.launch.pictures.pictures import Pictures
from trundle.launch.pictures.sketch import Label, Shape, Sketch, disc, moved, rectangle
from trundle.robot.devilstick import Reading
from trundle.sim import GRAVITY_M_PER_S2
from trundle.sim.fast.devilstick import ANGLE_RAD

if TYPE_CHECKING:
    from matplotlib.figure import Figure


GHOSTS = 8
MOST_DOTS = 3000
PANELS = (  # The columns of a stored hit, and their names.
    ((STATES, "impulse, N s"), (STATES + 1, "offset, m")),
    ((0, "out from home, m"), (1, "height, m")),
    ((4, "spin, rad/s"), (3, "upward speed, m/s")),
)


class DevilStickPictures(Pictures):
    def sketch(self, reading: Reading, truth: dict[str, Any] | None) -> Sketch:
        """Show the last flight as if by a strobe, from the hit that began it, over the reach."""
        length_m, reach_m = self.rig.body.length_m, self.rig.body.reach_m
        half_m, (_, offset_m) = reach_m + 0.5 * length_m, reading.action
        shapes = [Shape(rectangle((0, 0), 2 * reach_m, 2 * reach_m), FLOOR)]
        stick = rectangle((0, 0), length_m, length_m / 22)
        if reading.hits:
            for ghost in range(GHOSTS, 0, -1):
                faded = Shape(stick, WOOD, 0.7 - 0.4 * ghost / GHOSTS)
                shapes += _earlier([faded], reading, reading.flight_s * ghost / GHOSTS)
            hand = disc((offset_m, 0.065 * length_m * _hand(reading)), 0.042 * length_m)
            shapes += _earlier([Shape(hand, BLUE)], reading, reading.flight_s)
        shapes += _earlier([Shape(stick, RED if reading.dropped else DARK_WOOD)], reading, 0.0)
        labels = (
            [Label((0, -0.85 * half_m), "dropped", half_m / 10, RED)] if reading.dropped else []
        )
        return Sketch((-half_m, -half_m, half_m, half_m), shapes, labels)

    def draw_learned(self, figure: "Figure", agent: Agent) -> None:
        learner = agent.controller
        if not isinstance(learner, Juggler) or not learner.has_set_point():
            return
        hits = learner.hits[: learner.hits_seen[0]]
        # The first hits were the search, so thin out the later ones.
        shown = np.unique(np.geomspace(1, len(hits), MOST_DOTS).round().astype(int)) - 1
        figure.set_size_inches(10, 3.6)
        for axes, ((x, across), (y, up)) in zip(figure.subplots(1, 3), PANELS, strict=True):
            dots = axes.scatter(*hits[shown][:, [x, y]].T, 12, shown + 1, norm="log", linewidths=0)
            axes.plot(*learner.set_point[[x, y]], "+", color=RED, markersize=14, markeredgewidth=2)
            axes.set(xlabel=across, ylabel=up)
        bar = figure.colorbar(dots, label="place in memory", format="{x:,g}")
        bar.ax.tick_params(color=GREY)
        figure.suptitle(
            "The stored hits and the arrivals that they met. The cross is the set point."
        )


def _hand(reading: Reading) -> int:
    """Return 1 if the stick has come to the right hand, and -1 for the left."""
    return -1 if reading.hits % 2 else 1


def _earlier(shapes: list[Shape], reading: Reading, ago_s: float) -> list[Shape]:
    """Move shapes that are drawn along the stick, with its top to the right, to where it was."""
    (out_m, up_m, out_m_per_s, up_m_per_s, spin), hand = reading.arrival, _hand(reading)
    x = hand * (out_m - out_m_per_s * ago_s)
    y = up_m - (up_m_per_s + GRAVITY_M_PER_S2 * ago_s / 2) * ago_s
    lean_rad = ANGLE_RAD - np.pi / 2 + spin * (reading.flight_s - ago_s)  # Towards the hand.
    return moved(shapes, x, y, np.pi / 2 - hand * lean_rad)
