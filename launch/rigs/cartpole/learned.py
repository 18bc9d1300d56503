"""What a cart-pole has learned: the push in each box, or a regulator's gains."""

import math
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from trundle.controllers.cartpole.delay import Foreseeing, InFlight
from trundle.controllers.cartpole.task import Balance
from trundle.controllers.contract import Agent
from trundle.launch.pictures.knowledge import favourite, values_at
from trundle.launch.pictures.palette import AMBER, BLUE, INK, PALE_BLUE, UNKNOWN
from trundle.robot.arrays import Floats
from trundle.robot.cartpole import Push, Reading
from trundle.robot.cartpole.reading import NO_PUSH

if TYPE_CHECKING:
    from matplotlib.figure import Figure


NAMES = ("position", "velocity", "angle", "rate")
UNITS = (" m", " m/s", "°", "°/s")
PER_SI_UNIT = (1, 1, math.degrees(1), math.degrees(1))
MOST_DRAWN = (4, 4, 7, 5)  # Of the bands along each axis.
PUSHES = [push.name for push in Push]


class Band(NamedTuple):
    """The stretch between two edges of one axis."""

    inside: float
    label: str


def draw_boxes(figure: "Figure", agent: Agent) -> None:
    from matplotlib.colors import ListedColormap

    if isinstance(foreseeing := agent.controller, Foreseeing):  # Its boxes are of what it predicts.
        agent = agent._replace(task=foreseeing.balance, controller=foreseeing.learner)
    every = _bands(agent.task)
    if not every:
        return
    drawn = [
        [bands[round(n)] for n in np.linspace(0, len(bands) - 1, min(most, len(bands)))]
        for bands, most in zip(every, MOST_DRAWN, strict=True)
    ]
    positions, velocities, angles, rates = drawn
    readings = (
        Reading(x.inside, v.inside, a.inside, r.inside, NO_PUSH) for x, v, a, r in product(*drawn)
    )
    choices = [favourite(values_at(agent, reading, PUSHES)[0]) for reading in readings]
    table = np.array(choices, float).reshape(len(positions) * len(velocities), -1)
    if np.isnan(table).all():
        return
    axes = figure.subplots()
    colours = ListedColormap([PALE_BLUE, AMBER]).with_extremes(bad=UNKNOWN)
    axes.pcolormesh(table, cmap=colours, vmin=0, vmax=1, edgecolors="white", linewidth=0.5)
    for push, marker in (Push.LEFT, "<"), (Push.RIGHT, ">"):
        rows, columns = np.nonzero(table == push)
        axes.scatter(columns + 0.5, rows + 0.5, 30, INK, marker=marker, linewidths=0)
    height, width = table.shape
    axes.vlines(range(0, width, len(rates)), 0, height, "white", linewidth=5)
    axes.hlines(range(0, height, len(velocities)), 0, width, "white", linewidth=5)
    labels = [band.label for band in rates] * len(angles)
    axes.set_xticks(np.arange(width) + 0.5, labels, size=8, rotation=45 if width > 12 else 0)
    labels = [band.label for band in velocities] * len(positions)
    axes.set_yticks(np.arange(height) + 0.5, labels, size=8)
    for n, band in enumerate(angles):
        axes.text((n + 0.5) * len(rates), 1.02 * height, f"angle {band.label}", ha="center")
    for n, band in enumerate(positions):
        axes.text(1.01 * width, (n + 0.5) * len(velocities), f"position\n{band.label}", va="center")
    axes.spines[:].set_visible(False)
    axes.set_ylabel("the cart's velocity")
    key = "An arrow is the push in that box, and grey is undecided. Positive is rightward."
    if drawn != every:
        key += " Only some of the boxes are drawn."
    axes.set_xlabel(f"the pole's rate\n{key}")


def draw_gains(figure: "Figure", gains: Floats) -> None:
    if not gains.any():
        return
    names = ["position, per m", "velocity, per m/s", "angle, per rad", "rate, per rad/s"]
    names += [f"push in flight {n + 1}" for n in range(len(gains) - len(names))]
    figure.set_size_inches(10, 3.2)
    axes = figure.subplots()
    axes.bar_label(axes.barh(names, -gains, 0.6, color=BLUE), fmt="%.3g", padding=4)
    axes.invert_yaxis()
    axes.set_title("The regulator's gains")
    axes.set_xlabel(
        "It multiplies each number by its gain, and pushes right if the sum is above 0."
    )


def described(state: int, agent: Agent) -> str | None:
    """Put a box into words, unless the task is a user's own."""
    every = _bands(agent.task)
    if not every:
        return None
    places = np.unravel_index(state, [len(bands) for bands in every])
    axes = zip(NAMES, every, places, strict=True)
    return ", ".join(f"{name} {bands[place].label}" for name, bands, place in axes)


def _bands(task: object) -> list[list[Band]]:
    """Return the bands of each axis, unless the task is a user's own."""
    balance = task.balance if isinstance(task, InFlight) else task
    if not isinstance(balance, Balance):
        return []
    return list(map(_between, balance[:4], PER_SI_UNIT, UNITS))


def _between(edges: tuple[float, ...], scale: float, unit: str) -> list[Band]:
    edges = edges[:-1]  # The last is infinity.
    if not edges:
        return [Band(0.0, "any")]
    beyond = max(map(abs, edges)) / 2 or 0.25
    texts = [f"{edge * scale:.3g}" for edge in edges]
    return [
        Band(edges[0] - beyond, f"< {texts[0]}{unit}"),
        *(
            Band((edges[n] + edges[n + 1]) / 2, f"{texts[n]} to {texts[n + 1]}{unit}")
            for n in range(len(edges) - 1)
        ),
        Band(edges[-1] + beyond, f"> {texts[-1]}{unit}"),
    ]
