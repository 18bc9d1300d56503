"""A range sensor as a ruler, for the checks that measure a pusher's motion against a wall."""

from trundle.launch.commands.workshop.examination import Examination
from trundle.robot.pusher import Base, Body
from trundle.robot.pusher.robot import SWEEP_TIMEOUT_S

TOLERANCE = 0.1  # Of a measured motion, as a share of the one expected.
WOBBLE_M = 0.03  # That a sonar's noise alone may put between two steps.
SETTLE_S = 0.15


def front_sonar(body: Body) -> int:
    return min(range(len(body.sonars)), key=lambda n: abs(body.sonars[n].angle_deg))


def range_at_rest_m(exam: Examination, sonar: int) -> float:
    """Let the robot settle, and return a range that was taken after that."""
    base: Base = exam.connection.device
    exam.idle(SETTLE_S)
    at_rest_s = base.odometry().time_s
    exam.idle(SWEEP_TIMEOUT_S, until=lambda: base.echoes().oldest_s >= at_rest_s)
    return base.echoes().ranges_m[sonar]
