"""Pictures of the box-pusher."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from trundle.controllers.contract import Agent
from trundle.controllers.learning.actor_critic import ActorCritic
from trundle.launch.pictures.palette import (
    AMBER,
    BLUE,
    DARK_WOOD,
    FLOOR,
    GREEN,
    GREY,
    INK,
    RED,
    WOOD,
)
from trundle.launch.pictures.pictures import Pictures
from trundle.launch.pictures.sketch import Label, Shape, Sketch, arc, moved, rectangle
from trundle.launch.rigs.pusher.learned import draw_values, gaps
from trundle.launch.rigs.pusher.learned_network import draw_first_moves
from trundle.robot.pusher import Body, Reading
from trundle.sim.pusher.room import Room

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class PusherPictures(Pictures):
    def sketch(self, reading: Reading, truth: dict[str, Any] | None) -> Sketch:
        """Show it from above. A cone is red while its gate is NEAR, and amber while it is FAR."""
        if truth:
            return _in_room(self.rig.body, self.rig.world, reading, truth)
        return _alone(self.rig.body, reading)

    def draw_learned(self, figure: "Figure", agent: Agent) -> None:
        if isinstance(agent.controller, ActorCritic):
            draw_first_moves(figure, agent, self.rig.body, self.rig.world)
        else:
            draw_values(figure, agent, self.rig.body)

    def unvisited(self, agent: Agent) -> tuple[Sequence[str], int] | None:
        return gaps(agent, self.rig.body)


def _in_room(body: Body, room: Room, reading: Reading, truth: dict[str, Any]) -> Sketch:
    wall_m = max(room.length_m, room.width_m) / 60
    right, top = room.length_m / 2 + wall_m, room.width_m / 2 + wall_m
    shapes = [
        Shape(rectangle((0, 0), 2 * right, 2 * top), FLOOR),
        *moved(_cones(body, reading), *truth["robot"]),
    ]
    for side in (-1, 1):
        shapes.append(Shape(rectangle((side * (right - wall_m / 2), 0), wall_m, 2 * top), GREY))
        shapes.append(Shape(rectangle((0, side * (top - wall_m / 2)), 2 * right, wall_m), GREY))
    for block in room.obstacles:
        centre, angle_rad = (block.x_m, block.y_m), math.radians(block.angle_deg)
        shapes.append(Shape(rectangle(centre, block.length_m, block.width_m, angle_rad), GREY))
    for x, y, angle_rad in truth["boxes"]:
        for size_m, colour in (room.box_size_m, DARK_WOOD), (0.88 * room.box_size_m, WOOD):
            shapes.append(Shape(rectangle((x, y), size_m, size_m, angle_rad), colour))
    shapes += moved(_robot(body, reading), *truth["robot"])
    return Sketch((-right, -top, right, top), shapes, _contact(reading, top, right))


def _alone(body: Body, reading: Reading) -> Sketch:
    """Show only what the robot senses, with its heading up the page."""
    half_m = 1.25 * (body.radius_m + body.far_m)
    shapes = [
        Shape(rectangle((0, 0), 2 * half_m, 2 * half_m), FLOOR),
        *moved(_cones(body, reading) + _robot(body, reading), 0, 0, math.pi / 2),
    ]
    return Sketch((-half_m, -half_m, half_m, half_m), shapes, _contact(reading, half_m, half_m))


def _cones(body: Body, reading: Reading) -> list[Shape]:
    """Return each sonar's two gates, and a mark at an echo that lies within them."""
    half_rad = math.radians(max(body.sonar_cone_deg, 4)) / 2  # A bare ray would not show.
    shapes, near, far = [], reading.near, reading.far
    for sonar, (x, y, angle_rad) in enumerate(body.sonar_poses()):
        slot = body.slots.index(sonar)
        for reach_m, on, colour in (body.far_m, far[slot], AMBER), (body.near_m, near[slot], RED):
            cone = [(x, y), *arc((x, y), reach_m, angle_rad, half_rad)]
            shapes.append(Shape(cone, colour, 0.55) if on else Shape(cone, GREY, 0.16))
        if reading.ranges_m[slot] < body.far_m:
            echo = arc((x, y), reading.ranges_m[slot], angle_rad, half_rad)
            shapes.append(Shape(echo, INK, width=body.far_m / 50))
    return shapes


def _robot(body: Body, reading: Reading) -> list[Shape]:
    radius_m, quarter_rad = body.radius_m, math.pi / 2
    outline = arc((0, 0), radius_m, 0, quarter_rad)
    outline += arc((-body.tail_m, 0), radius_m, math.pi, quarter_rad)
    heading = (0.6, 0), (-0.3, 0.42), (-0.3, -0.42)
    bumper = arc((0, 0), 0.9 * radius_m, 0, math.radians(body.bump_arc_deg))
    return [
        Shape(outline, RED if reading.stuck else BLUE),
        Shape([(u * radius_m, v * radius_m) for u, v in heading], "#ffffff"),
        Shape(bumper, GREEN if reading.bump else INK, width=radius_m / 4),
    ]


def _contact(reading: Reading, top: float, right: float) -> list[Label]:
    height = max(top, right) / 13
    flags = ("BUMP", reading.bump, -1, GREEN), ("STUCK", reading.stuck, 1, RED)
    return [
        Label((2 * side * height, 1.4 * height - top), text, height, colour)
        for text, on, side, colour in flags
        if on
    ]
