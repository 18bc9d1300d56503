"""The cart-pole is calibrated with its pole hanging, which needs no policy and no hands."""

from trundle.launch.commands.calibration.procedure import Procedure
from trundle.launch.rigs.cartpole.calibration.routine import shake
from trundle.launch.rigs.cartpole.calibration.study import CartPoleStudy

PROCEDURE = Procedure(
    preparation=(
        "Put the cart in the middle, let the pole hang still, and keep clear. "
        "The cart shakes by a hand's breadth, and the pole swings."
    ),
    duration_s=40,
    routine=shake,
    study=CartPoleStudy,
    least_explained=0.95,
    least_steps=400,
    most_steps=10_000,
    driven_by=(
        "robot.force_n",
        "robot.period_s",
        "serial.stall_force_n",
        "serial.free_speed_m_per_s",
    ),
    advice=(
        "Run `trundle check`, tighten the belt, level the rail, and see that nothing touches the "
        "cart or the pole."
    ),
)
