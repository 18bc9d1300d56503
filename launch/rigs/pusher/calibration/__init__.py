"""The box-pusher is calibrated against a wall."""

from trundle.launch.commands.calibration.procedure import Procedure
from trundle.launch.rigs.pusher.calibration.response import slower_steering
from trundle.launch.rigs.pusher.calibration.routine import prepared, shuttle
from trundle.launch.rigs.pusher.calibration.study import PusherStudy

PROCEDURE = Procedure(
    preparation=(
        "Take the boxes away, and stand it a metre from a bare wall, facing it, with a metre clear "
        "all round. It drives up to the wall and back, again and again, and may touch it."
    ),
    duration_s=165,
    routine=shuttle,
    study=PusherStudy,
    least_explained=0.9,
    least_steps=50,
    most_steps=3000,
    driven_by=("robot.sonars", "robot.sensor", "robot.encoders"),
    advice=(
        "Run `trundle check`, measure robot.sonars and serial.track_m again, and keep people out "
        "of the sonars' view."
    ),
    prepared=prepared,
    implied=slower_steering,
)
