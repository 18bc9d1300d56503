"""Pictures of the helicopter."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from trundle.controllers.contract import Agent
from trundle.controllers.helicopter.pegasus import Pegasus
from trundle.controllers.helicopter.pilot import INPUTS
from trundle.controllers.helicopter.search import WIRING
from trundle.controllers.helicopter.simulator import AXES, Simulator
from trundle.launch.pictures.palette import AMBER, BLUE, FLOOR, GREEN, GREY, INK, PALE_BLUE, RED
from trundle.launch.pictures.pictures import Pictures
from trundle.launch.pictures.sketch import Label, Point, Shape, Sketch, disc
from trundle.robot.arrays import Floats
from trundle.robot.helicopter.geometry import Vector, plus, to_world
from trundle.robot.helicopter.reading import POSITION, STICKS, Motion, Reading, length_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


BEARING_RAD, DIP_RAD = math.radians(-115), math.radians(20)  # Of the camera's line of sight.
GROUND_M = 2.0  # Below the pattern. It is only drawn: the model has none.
ROTOR_M, MAST_M = 0.75, 0.3


class HelicopterPictures(Pictures):
    def sketch(self, reading: Reading, truth: dict[str, Any] | None) -> Sketch:
        """Show it from a little above, with its shadow, and the target as a green cross."""
        pattern, sky, motion = self.rig.pattern, self.rig.world, reading.motion
        half_m = pattern.radius_m + 2.0
        line_m, text_m = half_m / 120, half_m / 12
        top_m, bottom_m = 0.5 * half_m + 0.1, -0.35 * half_m - 1.85
        target = pattern.target(reading.steps).position_m
        arms = (0.0, 0.0, 1.0), (0.0, 1.0, 0.0), (1.0, 0.0, 0.0)
        shapes = [
            Shape(_seen(_ring((0, 0, GROUND_M), half_m - 0.4)), FLOOR),
            Shape(_seen(_ring((*motion.position_m[:2], GROUND_M), ROTOR_M)), GREY, 0.3),
            Shape(_seen([plus(target, GROUND_M, arms[0]), target]), GREEN, 0.4, line_m),
            Shape(_seen(_ring((0, 0, 0), pattern.radius_m)), GREEN, 0.4, line_m),
            *_airframe(motion, RED if reading.crashed else BLUE, pattern.inverted),
            *(
                Shape(_seen(plus(target, end, arm) for end in (-0.2, 0.2)), GREEN, width=line_m)
                for arm in arms
            ),
        ]
        words = f"{length_of(reading.errors, POSITION):.2f} m off"
        if sky.wind_m_per_s:
            words += f", in a wind of {sky.wind_m_per_s:g} m/s"
        label = Label((0, top_m - text_m), "crashed" if reading.crashed else words, text_m, INK)
        return Sketch((-half_m, bottom_m, half_m, top_m), shapes, [label])

    def draw_learned(self, figure: "Figure", agent: Agent) -> None:
        learner = agent.controller
        if isinstance(learner, Pegasus) and learner.pilot.weights.any():
            left, right = figure.subplots(1, 2)
            _draw_simulator(left, learner.simulator)
            _draw_weights(right, learner.pilot.weights)


def _seen(points: Iterable[Vector]) -> list[Point]:
    cos, sin = math.cos(BEARING_RAD), math.sin(BEARING_RAD)
    return [
        (e * cos - n * sin, (n * cos + e * sin) * math.sin(DIP_RAD) - d * math.cos(DIP_RAD))
        for n, e, d in points
    ]


def _ring(centre: Vector, radius_m: float) -> list[Vector]:
    points = disc(centre[:2], radius_m, 32)
    return [(x, y, centre[2]) for x, y in [*points, points[0]]]


def _airframe(motion: Motion, colour: str, inverted: bool) -> list[Shape]:
    def placed(*points: Vector) -> list[Point]:
        return _seen(plus(motion.position_m, 1.0, to_world(motion.attitude, p)) for p in points)

    skids = [
        Shape(placed(*points), INK, width=0.025)
        for y in (-0.15, 0.15)
        for points in (
            [(-0.22, y, 0.25), (0.3, y, 0.25), (0.37, y, 0.2)],
            [(-0.1, y, 0.25), (0.0, 0.0, 0.05), (0.18, y, 0.25)],
        )
    ]
    cabin = (-0.12, 0.11), (0.0, 0.145), (0.12, 0.15), (0.24, 0.125), (0.33, 0.085)
    body = [
        Shape(placed((0, 0, -0.04), (-0.95, 0, -0.06)), colour, width=0.05),
        Shape(placed((-0.82, 0, -0.06), (-1.0, 0, -0.28), (-0.98, 0, 0.06)), AMBER),
        *(Shape(disc(placed((x, 0, 0))[0], radius_m, 14), colour) for x, radius_m in cabin),
        Shape(disc(placed((0.23, 0, -0.04))[0], 0.07, 14), PALE_BLUE),
    ]
    rotor = [
        Shape(placed((0, 0, -0.12), (0, 0, -MAST_M)), INK, width=0.035),
        Shape(placed(*_ring((0, 0, -MAST_M), ROTOR_M)), GREY, 0.4),
    ]
    return [*rotor, *body, *skids] if inverted else [*skids, *body, *rotor]


def _draw_simulator(axes: "Axes", simulator: Simulator) -> None:
    numbers = np.c_[simulator.responses, simulator.gust_sizes, simulator.gust_memories]
    table = axes.table(
        [[f"{number:z.3f}" for number in row] for row in numbers],
        rowLabels=[f"  {axis}  " for axis in AXES],
        colLabels=["drag", "gain", "bias", "gust\nsize", "gust\nmemory"],
        colLoc="right",
        edges="horizontal",
        bbox=(0.05, 0.1, 0.92, 0.85),  # type: ignore[arg-type]
    )
    table.auto_set_font_size(False)
    for cell in table.get_celld().values():
        cell.set_edgecolor(GREY)
    axes.set_axis_off()
    axes.set_title("The simulator that it fitted")
    rule = "In 0.1 s, each velocity changes by\ndrag * velocity + gain * stick + bias + gust."
    axes.text(0.5, 0, rule, ha="center", va="center", transform=axes.transAxes)


def _draw_weights(axes: "Axes", weights: Floats) -> None:
    colours = BLUE, GREEN, AMBER, RED
    for stick, inputs, row, colour in zip(STICKS, WIRING, weights, colours, strict=True):
        names, values = [f"{stick}: {n}" for n in inputs], [row[INPUTS.index(n)] for n in inputs]
        axes.bar_label(axes.barh(names, values, color=colour), fmt="%.3f", padding=3, fontsize=8)
    axes.invert_yaxis()
    axes.margins(x=0.15, y=0.01)
    axes.tick_params(axis="y", labelsize=8)
    axes.set(title="The policy that it found there", xlabel="stick for each unit of error")
