"""Stumpy is calibrated by how far each move rolls its wheel."""

from trundle.launch.commands.calibration.procedure import Procedure
from trundle.launch.rigs.stumpy.calibration.routine import tour
from trundle.launch.rigs.stumpy.calibration.study import StumpyStudy

PROCEDURE = Procedure(
    preparation=(
        "Stand it on the floor that it will crawl on, with half a metre clear before and behind. "
        "It tries every move from every pose."
    ),
    duration_s=120,
    routine=tour,
    study=StumpyStudy,
    least_explained=0.9,
    least_steps=80,
    most_steps=2000,
    driven_by=("robot.shoulder_deg", "robot.elbow_deg"),
    advice=(
        "Run `trundle check`, set serial.zero_us so that the joints stand at their listed angles, "
        "and measure the arm again."
    ),
    restarts=6,  # There is a valley for each set of poses in which the tip reaches the floor.
)
