"""Pictures of the crawler."""

import math
from typing import TYPE_CHECKING, Any

from trundle.controllers.contract import Agent
from trundle.controllers.stumpy.task import StumpyTask
from trundle.launch.pictures.palette import BLUE, DARK_WOOD, GREY, INK, PALE_BLUE, RED, WOOD
from trundle.launch.pictures.pictures import Pictures
from trundle.launch.pictures.ruler import ruler
from trundle.launch.pictures.sketch import Shape, Sketch, disc, moved, rectangle
from trundle.launch.rigs.stumpy.learned import draw_gait
from trundle.robot.stumpy import Body, Reading

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class StumpyPictures(Pictures):
    def sketch(self, reading: Reading, truth: dict[str, Any] | None) -> Sketch:
        """Show it from the side. The view follows the axle, so it is the ground that moves."""
        body: Body = self.rig.body
        radius_m, arm_m = body.wheel_radius_m, body.upper_arm_m + body.forearm_m
        length_m = radius_m + body.shoulder_x_m + arm_m
        top_m = max(2 * radius_m, body.shoulder_z_m + 0.7 * arm_m)
        x_m = truth["x_m"] if truth else 0.0
        ground = ruler((-radius_m - length_m / 5, -length_m / 9, 1.05 * length_m, top_m), x_m)
        wheel = [
            Shape(disc((0, 0), radius_m, 32), INK),
            Shape(disc((0, 0), 0.75 * radius_m, 32), PALE_BLUE),
            Shape(rectangle((0, 0), 1.5 * radius_m, radius_m / 6), INK),
        ]
        shapes = [
            *ground.shapes,
            *_frame(body, reading, length_m / 28),
            *moved(wheel, 0, radius_m, -x_m / radius_m),
        ]
        return Sketch(ground.bounds, shapes, ground.labels if truth else ())

    def draw_learned(self, figure: "Figure", agent: Agent) -> None:
        draw_gait(figure, agent, self.rig.body)

    def describe(self, state: int, agent: Agent) -> str:
        if not isinstance(agent.task, StumpyTask):
            return super().describe(state, agent)
        body: Body = self.rig.body
        shoulder, elbow = body.grid().pose(state)
        return f"shoulder {body.shoulder_deg[shoulder]:g}°, elbow {body.elbow_deg[elbow]:g}°"


def _frame(body: Body, reading: Reading, thick_m: float) -> list[Shape]:
    """Return the body and the arm, tilted about the axle if they stand on the tip."""
    angles, radius_m = body.angles(reading.pose), body.wheel_radius_m
    shoulder = body.shoulder_x_m, body.shoulder_z_m
    elbow = (
        shoulder[0] + body.upper_arm_m * math.cos(angles.shoulder_rad),
        shoulder[1] + body.upper_arm_m * math.sin(angles.shoulder_rad),
    )
    tip = body.tip_m(angles)
    low_m, high_m = min(radius_m, shoulder[1]) - thick_m, max(radius_m, shoulder[1]) + thick_m / 2
    shapes = [
        Shape([(shoulder[0] - thick_m / 2, y) for y in (0, shoulder[1])], GREY, width=thick_m),
        Shape(
            rectangle((shoulder[0] / 2, (low_m + high_m) / 2), shoulder[0], high_m - low_m), BLUE
        ),
        Shape([shoulder, elbow], DARK_WOOD, width=thick_m),
        Shape([elbow, tip], WOOD, width=thick_m),
        *(Shape(disc(joint, 0.7 * thick_m), INK) for joint in (shoulder, elbow)),
        Shape(disc(tip, 0.55 * thick_m), RED if tip[1] < 0 else WOOD),
    ]
    reach_m, below_m = tip[0], radius_m - tip[1]
    tilt_rad = 0.0
    if tip[1] < 0:
        tilt_rad = math.atan2(below_m, reach_m) - math.asin(radius_m / math.hypot(reach_m, below_m))
    return moved(moved(shapes, 0, -radius_m, 0), 0, radius_m, tilt_rad)
