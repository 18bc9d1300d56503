"""Pictures of the cart-pole."""

from typing import TYPE_CHECKING, Any

from trundle.controllers.contract import Agent
from trundle.launch.pictures.knowledge import array_named
from trundle.launch.pictures.palette import BLUE, INK, RED, WOOD
from trundle.launch.pictures.pictures import Pictures
from trundle.launch.pictures.ruler import ruler
from trundle.launch.pictures.sketch import Shape, Sketch, disc, moved, rectangle
from trundle.launch.rigs.cartpole.learned import described, draw_boxes, draw_gains
from trundle.robot.cartpole import Push, Reading

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class CartPolePictures(Pictures):
    def sketch(self, reading: Reading, truth: dict[str, Any] | None) -> Sketch:
        """Show it from the side, with the last push. The view follows a cart that would leave."""
        pole_m = 2 * self.rig.body.pole_half_length_m  # Everything is in proportion to this.
        x = min(max(reading.position_m, -1.3 * pole_m), 1.3 * pole_m)
        ground = ruler(
            (-1.9 * pole_m, -0.3 * pole_m, 1.9 * pole_m, 1.45 * pole_m), reading.position_m - x
        )
        pivot_y = 0.27 * pole_m
        cart = [
            Shape(rectangle((0, 0.18 * pole_m), 0.5 * pole_m, 0.2 * pole_m), BLUE),
            *(Shape(disc((u * pole_m, 0.07 * pole_m), 0.07 * pole_m), INK) for u in (-0.15, 0.15)),
        ]
        if reading.action in (Push.LEFT, Push.RIGHT):
            ahead = pole_m if reading.action == Push.RIGHT else -pole_m
            arrow = (-0.28, 0.18), (-0.41, 0.25), (-0.41, 0.11)
            cart.append(Shape([(u * ahead, v * pole_m) for u, v in arrow], RED))
        pole = [
            Shape(rectangle((0, pole_m / 2), 0.055 * pole_m, pole_m), WOOD),
            Shape(disc((0, 0), 0.045 * pole_m), INK),
        ]
        shapes = *moved(cart, x, 0, 0), *moved(pole, x, pivot_y, -reading.angle_rad)
        return ground._replace(shapes=[*ground.shapes, *shapes])

    def draw_learned(self, figure: "Figure", agent: Agent) -> None:
        gains = array_named(agent, "gains")
        if gains is None:
            draw_boxes(figure, agent)
        else:
            draw_gains(figure, gains)

    def describe(self, state: int, agent: Agent) -> str:
        return described(state, agent) or super().describe(state, agent)
