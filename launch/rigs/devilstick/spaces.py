"""The stick's five numbers as it reaches a hand, and the two of a hit."""

from typing import Any, NamedTuple

from trundle.launch.rigs.spaces import Spaces
from trundle.robot.devilstick import Arrival, Body, Reading
from trundle.robot.kernel import part


@part
class Arriving(NamedTuple):
    def numbers(self, reading: Reading, observation: Any) -> Arrival:
        return reading.arrival


def devil_stick_spaces(body: Body) -> Spaces:
    """Leave twice the room that the reach and the hardest hit need."""
    speed_m_per_s = body.most_impulse_n_s / body.mass_kg
    spin_rad_per_s = 6 * speed_m_per_s / body.length_m  # From a hit at the very end.
    most = body.reach_m, body.reach_m, speed_m_per_s, speed_m_per_s, spin_rad_per_s
    return Spaces(Arriving(), [(-2 * each, 2 * each) for each in most], body.ranges())
