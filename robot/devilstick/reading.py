"""What the juggler senses and does."""

from typing import NamedTuple

CONTROLS = ("impulse_n_s", "offset_m")  # The offset is from the stick's centre towards its top.
Hit = tuple[float, float]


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
