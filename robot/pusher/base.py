"""The device under a box-pusher: a wheeled base with sonars. A new robot needs only this."""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple, Protocol

from trundle.robot.device import Device


class Odometry(NamedTuple):
    """What the wheels report. Travel and heading add up without wrapping, from any origin.

    On a body without encoders they are not used: the robot reckons them from its setpoints.
    """

    time_s: float  # On the same clock as `Echoes.oldest_s`.
    travel_m: float
    heading_rad: float
    moving: bool
    stalled: bool = False  # The motor controller's own verdict, where it gives one.
    battery_v: float = math.inf
    interrupted: bool = False  # The guardian stopped the wheels during this tick.

    def after(self, duration_s: float, made_m: float, turned_rad: float) -> "Odometry":
        """Return the odometry of an ideal base that moved by this much."""
        return Odometry(
            time_s=self.time_s + duration_s,
            travel_m=self.travel_m + made_m,
            heading_rad=self.heading_rad + turned_rad,
            moving=bool(made_m or turned_rad),
        )


class Echoes(NamedTuple):
    """The latest range of each of the body's sonars, left to right, and the bumper."""

    oldest_s: float  # No range was taken before this. Minus infinity until all have reported.
    ranges_m: tuple[float, ...]  # Infinite where no echo came.
    bumper: bool


class Base(Device, ABC):
    """One tick is `drive`, a wait until the period ends, then `odometry`.

    A setpoint holds for one period. A simulator advances by that period inside `drive`.
    """

    period_s: float
    response_s: float  # A move is steered to end in this time: about twice the base's delay.

    @abstractmethod
    def drive(self, speed_m_per_s: float, turn_rad_per_s: float) -> None:
        """Set the speeds for the next period."""

    @abstractmethod
    def odometry(self) -> Odometry: ...

    @abstractmethod
    def echoes(self) -> Echoes: ...

    def echo(self, sonar: int) -> tuple[float, bool]:
        """Return one range and the bumper, as an emulator needs them. A simulator may save work."""
        _, ranges_m, bumper = self.echoes()
        return ranges_m[sonar], bumper


class Scene(Protocol):
    """A simulator's hold on the boxes, which a real room does not give."""

    def lay_out(self) -> None:
        """Put the boxes and the robot in fresh places, at rest."""

    def track(self) -> None:
        """Add what the boxes moved since the last call to their path."""

    def measures(self) -> tuple[float, float]:
        """Return the boxes' path, and their distance from where they were laid, in metres."""
