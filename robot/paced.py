"""What the robots above a device share: that device, and its ticks."""

from trundle.robot.clock import Clock, Pacer
from trundle.robot.device import Device
from trundle.robot.interface import ReadingT, Robot


class PacedRobot(Robot[ReadingT]):
    """Gives its device one setpoint in each period."""

    def __init__(self, device: Device, clock: Clock, period_s: float) -> None:
        super().__init__()
        self._device = device
        self._pacer = Pacer(clock, period_s)

    def health(self) -> dict[str, float]:
        return self._pacer.health() | self._device.health()

    def _check_tick(self) -> None:
        """End a move that has been halted. A disarmed robot may go on ticking, to sense."""
        if self.armed:
            self._check_not_halted()

    def _disable(self) -> None:
        self._device.disable()

    def _close(self) -> None:
        self._device.close()
