"""The planar model against statics, and against geometry worked out another way."""

import math

import numpy as np
import pytest
from matplotlib.path import Path as Outline

from trundle.robot.kernel import native
from trundle.robot.pusher import Body, Move
from trundle.sim.fast.pusher.model import planar_pusher
from trundle.sim.pusher.geometry import rectangle
from trundle.sim.pusher.room import Room


def scene(*boxes, body=None, **room):
    """A robot at the origin that faces along x, and boxes at (x, y, angle)."""
    room = Room(boxes=len(boxes), **room)
    model = planar_pusher(body or Body(), room, np.random.default_rng(0))
    for row, (x, y, angle) in enumerate(boxes):
        model.floor.rects[row] = rectangle(x, y, angle, room.box_size_m, room.box_size_m)
    return native(model), model.floor


def outline(row, grown_m=0.0):
    x, y, cos, sin, half_x, half_y = row
    half_x, half_y = half_x + grown_m, half_y + grown_m
    corners = [complex(a * half_x, b * half_y) for a, b in ((1, 1), (-1, 1), (-1, -1), (1, -1))]
    points = [complex(x, y) + corner * complex(cos, sin) for corner in corners]
    return Outline([(p.real, p.imag) for p in [*points, points[0]]], closed=True)


def test_a_centred_push_moves_the_box_one_step_without_turning_it():
    model, floor = scene((0.375, 0, 0))
    reading = model.step(Move.FORWARD.value)
    assert (reading.bump, reading.stuck) == (True, False)
    assert floor.rects[0, :4] == pytest.approx([0.495, 0, 1, 0], abs=0.002)


def test_an_off_centre_push_turns_the_box_as_its_limit_surface_says():
    # With no contact friction, turn per slide is lever / c^2, for c the box's mean radius.
    model, floor = scene((0.375, 0.05, 0), contact_friction=0)
    model.advance(0.004)
    x, _, cos, sin = floor.rects[0, :4]
    grid = np.linspace(-0.225, 0.225, 601)
    mean_radius_m = np.hypot(*np.meshgrid(grid, grid)).mean()
    assert math.atan2(sin, cos) / (x - 0.375) == pytest.approx(0.05 / mean_radius_m**2, rel=0.01)


@pytest.mark.parametrize(("mass_kg", "stuck"), [(4.9, False), (5.3, True)])
def test_it_stalls_where_friction_passes_the_drive_force(mass_kg, stuck):
    model, _ = scene((0.375, 0, 0), box_mass_kg=mass_kg)  # 25 N slides 5.1 kg at friction 0.5.
    assert model.step(0).stuck is stuck


@pytest.mark.parametrize(("force_n", "stuck"), [(25, True), (35, False)])
def test_two_boxes_in_a_row_take_twice_the_force(force_n, stuck):
    model, floor = scene((0.375, 0, 0), (0.825, 0, 0), body=Body(drive_force_n=force_n))
    assert model.step(0).stuck is stuck
    assert floor.rects[1, 0] == pytest.approx(0.825 if stuck else 0.945, abs=0.005)


def test_a_box_jams_against_the_wall():
    model, floor = scene((0.375, 0, 0))
    assert [model.step(0).stuck for _ in range(13)] == [False] * 12 + [True]
    assert floor.rects[0, 0] == pytest.approx(2 - 0.225, abs=0.01)


def test_a_thin_post_is_seen_by_the_edge_of_a_cone():
    post = {"x_m": 0.65, "y_m": 0.65 * math.tan(math.radians(18)) - 0.01, "length_m": 0.04}
    model, _ = scene(obstacles=[{**post, "width_m": 0.04}])
    assert model.read().ranges_m[3] == pytest.approx(0.51, abs=0.02)
    assert model.read().ranges_m[4] > 1.8


@pytest.mark.parametrize("tail_m", [0, 0.08])
def test_nothing_sinks_into_anything_by_more_than_15_mm(tail_m):
    block = {"x_m": 0, "y_m": 0.2, "length_m": 0.9, "width_m": 0.05, "angle_deg": 20}
    room = Room(
        length_m=3, width_m=3, boxes=4, box_size_m=0.35, wall_margin_m=0.3, obstacles=[block]
    )
    rng = np.random.default_rng(1)
    plain = planar_pusher(Body(tail_m=tail_m, drive_force_n=40), room, rng)
    model, rects, path_m = native(plain), plain.floor.rects, 0
    for _ in range(40):
        model.reset()
        for action in rng.choice(5, 300, p=[0.8, 0.05, 0.05, 0.05, 0.05]):
            model.step(int(action))
        path_m += model.measures()[0]
        shapes = [outline(row, -0.0075) for row in rects]
        robot = Outline.circle(plain.floor.pose[:2], 0.1425).to_polygons()[0]
        for i, shape in enumerate(shapes):
            assert not shape.contains_points(robot).any()
            assert not any(shape.intersects_path(box) for box in shapes[: min(i, room.boxes)])
    assert path_m > 20


def test_the_standard_room_lays_boxes_within_1_3_m_of_the_middle():
    plain = planar_pusher(Body(), Room(), np.random.default_rng(0))
    model, centres = native(plain), []
    for _ in range(500):
        assert not model.reset().bump
        centres.append(plain.floor.rects[:3, :2].copy())
    assert 1.29 < np.abs(centres).max() <= 1.3
