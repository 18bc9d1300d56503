"""The devil stick: five numbers as it reaches a hand in, the strength and place of a hit out."""

from typing import NamedTuple

from pydantic import Field

from trundle.robot.settings import Settings

CONTROLS = ("impulse_n_s", "offset_m")  # The offset is from the stick's centre towards its top.
Hit = tuple[float, float]


class Body(Settings):
    mass_kg: float = Field(0.1, ge=0.001, le=10)
    """The stick's mass, which is spread evenly along it."""
    length_m: float = Field(0.5, ge=0.05, le=2)
    """The stick's length."""
    reach_m: float = Field(0.3, ge=0.05, le=2)
    """How far the stick's centre may be from home, across and up or down, and still be hit."""
    most_impulse_n_s: float = Field(1, ge=0.001, le=100)
    """The hardest hit that a hand can give."""

    def ranges(self) -> tuple[tuple[float, float], ...]:
        """Return the least and the most of each control."""
        return (0.0, self.most_impulse_n_s), (0.0, self.length_m / 2)


class Arrival(NamedTuple):
    """The stick's centre and spin, as the hand that must hit it sees them.

    The left hand sees a mirror image, so one policy serves both. Home is midway between the hands.
    """

    out_m: float  # From home towards this hand.
    up_m: float
    out_m_per_s: float
    up_m_per_s: float
    spin_rad_per_s: float  # Positive as the stick's top falls towards this hand.


class Reading(NamedTuple):
    arrival: Arrival
    hits: int  # Since the trial began. The right hand gives the first.
    flight_s: float  # Since the last hit.
    dropped: bool  # It is out of reach, or has not come round to this hand's angle in time.
    action: Hit  # As commanded, within the ranges. The hand's own error is not sensed.

    def __str__(self) -> str:
        out_m, up_m, _, _, spin = self.arrival
        return f"out {out_m:+.2f} m  up {up_m:+.2f} m  spin {spin:4.1f} rad/s"
