"""The device under Stumpy: two servos and a wheel encoder. A new robot needs only this."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from trundle.robot.device import Device


class Angles(NamedTuple):
    """Up is positive: the upper arm from the body's level, and the forearm from the upper arm."""

    shoulder_rad: float
    elbow_rad: float


class Sample(NamedTuple):
    time_s: float  # When it was taken. Only differences mean anything.
    angles: Angles  # Servos that cannot be read give their latest setpoints.
    travel_m: float  # The wheel's forward roll, from any origin.


class Crawler(Device, ABC):
    """One tick is `drive`, a wait until the period ends, then `sample`.

    A setpoint holds for one period. A simulator advances by that period inside `drive`.
    """

    period_s: float

    @abstractmethod
    def drive(self, angles: Angles) -> None:
        """Set the servos' targets for the next period. Unpowered servos ignore them."""

    @abstractmethod
    def sample(self) -> Sample:
        """Return the latest sample."""
