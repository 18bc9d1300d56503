"""What the three Arduino devices share."""

import math
from typing import Any, Self

from trundle.drivers.arduino.link import Link
from trundle.drivers.transport import Port
from trundle.robot.clock import Clock
from trundle.robot.device import Device
from trundle.robot.errors import RobotFault


class ArduinoDevice(Device):
    def __init__(self, link: Link, body: Any, settings: Any) -> None:
        self.link = link

    @classmethod
    def connect(cls, port: Port, body: Any, clock: Clock, settings: Any) -> Self:
        """Open a session with the board on `port`, disarmed. A failure closes the port."""
        link = Link(port, clock, settings.info(body))
        with link.closed_on_failure():
            link.greet()
            return cls(link, body, settings)

    def enable(self) -> None:
        self.link.arm()

    def disable(self) -> None:
        self.link.disarm()

    def close(self) -> None:
        self.link.close()

    def health(self) -> dict[str, float]:
        return self.link.health(self.link.heard_s) | {"lost_samples": self.link.lost_samples}

    def _check_finite(self, *setpoints: float) -> None:
        """Stop at a bad setpoint, which a clamp would turn into full power."""
        if not all(map(math.isfinite, setpoints)):
            self.link.disarm()
            raise RobotFault(
                f"the setpoint {setpoints} is not finite. Check the code that computed it."
            )
