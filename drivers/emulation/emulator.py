"""What every emulated device offers."""

from typing import NamedTuple, Protocol

from trundle.drivers.emulation.faults import Faults


class Burst(NamedTuple):
    """Bytes that travel together."""

    time_s: float
    data: bytes


class Emulator(Protocol):
    """A device's firmware. It owns no port, clock or thread.

    Where they apply, it also has `reboot()` and `dead_sonars: set[int]`.
    """

    baud: int
    faults: Faults
    motors_enabled: bool
    motors_switched_s: float  # When `motors_enabled` last changed, on the port's clock.

    def receive(self, data: bytes) -> None:
        """Take bytes from the host, at the time last advanced to."""

    def advance(self, time_s: float) -> list[Burst]:
        """Run until `time_s`, and return what was sent since the last call, oldest first.

        The first call switches the device on.
        """
