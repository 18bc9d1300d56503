"""The hardware layer: what each rig senses and does, and what keeps its motors safe.

The box-pusher's own names are in `trundle.robot.pusher`, and the compiler's in
`trundle.robot.kernel`. Neither is imported here, so that `trundle --help` stays quick.
"""

from trundle.robot.clock import Clock, RealClock, SimulatedClock
from trundle.robot.errors import InputError, LinkLost, NotArmedError, RobotFault, TrundleError
from trundle.robot.interface import Robot

__all__ = [
    "Clock",
    "InputError",
    "LinkLost",
    "NotArmedError",
    "RealClock",
    "Robot",
    "RobotFault",
    "SimulatedClock",
    "TrundleError",
]
