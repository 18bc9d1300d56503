"""Sketches put things where they are, and pictures show what was learned."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import ImageColor

from trundle.launch import Launch
from trundle.launch.config.config import configure
from trundle.launch.pictures import palette
from trundle.launch.pictures.knowledge import array_named
from trundle.launch.pictures.raster import raster
from trundle.launch.pictures.sketch import Shape, Sketch, rectangle
from trundle.launch.rigs.pusher.learned_network import first_moves
from trundle.launch.rigs.stumpy.learned import cycling
from trundle.launch.wiring.agent import build_agent
from trundle.robot import cartpole, pusher, stumpy


def built(name, controller=None):
    config = configure(Launch(name, controller=controller))
    return config.rig.pictures(config.rig), build_agent(config, np.random.default_rng(0))


def colour_at(sketch, x, y):
    pixels, (left, bottom, right, top) = raster(sketch, 300), sketch.bounds
    row, column = (top - y) / (top - bottom), (x - left) / (right - left)
    return tuple(pixels[int(row * pixels.shape[0]), int(column * pixels.shape[1])].tolist())


def test_a_raster_has_y_up_and_blends():
    red, veil = Shape(rectangle((3, 1.5), 2, 1), "#ff0000"), rectangle((1, 0.5), 2, 1)
    pixels = raster(Sketch((0, 0, 4, 2), [red, Shape(veil, "#000000", 0.5)]), 40)
    assert (pixels.shape, pixels.dtype) == ((20, 40, 3), np.uint8)
    assert pixels[[2, 17, 2], [35, 5, 5]].tolist() == [[255, 0, 0], [127] * 3, [255] * 3]


def test_the_pusher_shows_its_boxes_and_the_gate_that_is_on():
    pictures, _ = built("pusher")
    reading = pusher.Reading((9, 0.4, *[9] * 6), 0b10, 0, False, False, 0, 0.0)  # 75 degrees left.
    sketch = pictures.sketch(reading, {"robot": [1, 0, 0], "boxes": [[-1, 1, 0.3]]})
    assert colour_at(sketch, -1, 1) == ImageColor.getrgb(palette.WOOD)
    for drawn, (x, y), mirrored in (
        (sketch, (1.12, 0.43), (1.12, -0.43)),
        (pictures.sketch(reading, None), (-0.43, 0.12), (0.43, 0.12)),  # Heading up the page.
    ):
        (red, _, blue), (other_red, _, other_blue) = (
            colour_at(drawn, *p) for p in [(x, y), mirrored]
        )
        assert red - blue > 50 > other_red - other_blue


def test_the_pole_leans_right_for_a_positive_angle():
    sketch = built("cartpole")[0].sketch(cartpole.Reading(0.5, 0, 0.5, 0, 1), None)
    on_pole = 0.5 + 0.8 * math.sin(0.5), 0.27 + 0.8 * math.cos(0.5)
    assert colour_at(sketch, *on_pole) == ImageColor.getrgb(palette.WOOD)


def test_stumpy_stands_on_a_tip_that_would_be_underground():
    sketch = built("stumpy")[0].sketch(stumpy.Reading(stumpy.reading.Pose(0, 2), 0, 0.0), None)
    (tip,) = (shape for shape in sketch.shapes if shape.colour == palette.RED)
    assert np.mean(tip.points, axis=0)[1] == pytest.approx(0, abs=1e-9)


def test_the_gait_is_the_cycle_without_its_approaches_and_dead_ends():
    assert cycling({0: 1, 1: 2, 2: 3, 3: 1, 4: 5, 5: 5, 6: 7}) == {1, 2, 3}


def test_a_box_is_drawn_and_named_where_the_task_puts_it():
    pictures, agent = built("cartpole", "q")
    box = agent.task.observe(cartpole.Reading(2, -1, 0, 0.1, 0)).state
    array_named(agent, "q")[box] = -1, 0
    array_named(agent, "updates")[np.arange(72) != box] = 1
    missed, states = pictures.unvisited(agent)
    named = "position > 0.9 m, velocity < 0 m/s, angle -3.7 to 3.7°, rate 0 to 34°/s"
    assert (list(missed), states) == ([named], 72)
    pictures.draw_learned(figure := Figure(), agent)
    table = figure.axes[0].collections[0].get_array()
    assert (table.count(), table[4, 6]) == (1, cartpole.Push.RIGHT)


def test_the_pushers_values_are_drawn_under_their_gate_and_behaviour():
    pictures, agent = built("pusher", "q")
    far_left = pusher.Reading((0.6, *[9] * 7), 0, 1, False, False, 0, 0.0)
    state = 2 * agent.problem.states + agent.task.observe(far_left).state  # The finder's.
    array_named(agent, "q")[state, pusher.Move.LEFT_45] = 1
    array_named(agent, "updates")[state] = 1
    pictures.draw_learned(figure := Figure(), agent)
    ((column, row),) = figure.axes[0].collections[1].get_offsets().astype(int)
    assert column == pusher.Move.LEFT_45
    assert figure.axes[0].get_yticklabels()[row].get_text() == "FAR 105° left"
    missed, states = pictures.unvisited(agent)
    assert len(missed) == states - 1 == 4 * 3**8 - 1
    assert list(missed[:2]) == ["touching nothing", "touching nothing, NEAR 105° left"]


def test_a_box_on_the_left_of_the_networks_map_is_on_the_robots_left():
    def towards_the_nearer_side(observation, explore):
        left_m, right_m = (
            min(observation.reading.ranges_m[:4]),
            min(observation.reading.ranges_m[4:]),
        )
        return [-1.2, -left_m, -right_m, -9, -9], "value"

    pictures, agent = built("pusher", "actor-critic")
    steering = SimpleNamespace(appraise=towards_the_nearer_side, end_trial=lambda ending: None)
    rig, agent = pictures.rig, agent._replace(controller=steering)
    behind, beside, _ = first_moves(agent, rig.body, rig.world, [-0.8, 0, 0.8])
    np.testing.assert_equal(beside, [pusher.Move.LEFT_22, np.nan, pusher.Move.RIGHT_22])
    assert behind[1] == pusher.Move.FORWARD
