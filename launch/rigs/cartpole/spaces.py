"""The cart-pole's four numbers, in the order and units of Gymnasium's CartPole."""

import math
from typing import Any, NamedTuple

from trundle.controllers.cartpole.task import TaskSettings
from trundle.launch.rigs.spaces import ANY_NUMBER, Spaces
from trundle.robot.cartpole import Body, Reading
from trundle.robot.kernel import part
from trundle.robot.ranges import lowest
from trundle.robot.settings import Settings


@part
class Motion(NamedTuple):
    def numbers(self, reading: Reading, observation: Any) -> tuple[float, ...]:
        return (
            reading.position_m,
            reading.velocity_m_per_s,
            reading.angle_rad,
            reading.rate_rad_per_s,
        )


def cart_pole_spaces(body: Body, task: Settings) -> Spaces:
    """Leave twice the room that a trial needs, so that its last reading is not clipped."""
    if not isinstance(task, TaskSettings):  # A user's own task may let the pole go anywhere.
        return Spaces(Motion(), [ANY_NUMBER] * 4)
    # That of the cart alone, pushed from one end of the track to the other.
    speed_m_per_s = math.sqrt(4 * task.most_position_m * body.force_n / lowest(body.cart_mass_kg))
    most = (
        task.most_position_m,
        speed_m_per_s,
        math.radians(task.most_angle_deg),
        speed_m_per_s / body.pole_half_length_m,
    )
    return Spaces(Motion(), [(-2 * each, 2 * each) for each in most])
