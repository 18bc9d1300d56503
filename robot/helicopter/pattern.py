"""The flight patterns: where the helicopter should be at each step, and how far off it is."""

import math
from typing import NamedTuple

from trundle.robot.helicopter.geometry import compose, inverse, plus, to_body
from trundle.robot.helicopter.reading import PERIOD_S, Errors, Motion
from trundle.robot.kernel import part


@part
class Pattern(NamedTuple):
    """A level circle about the origin, with the nose to its centre. A hover has no radius."""

    radius_m: float
    turn_rad_per_s: float
    inverted: bool

    def target(self, steps: int) -> Motion:
        half_rad = self.turn_rad_per_s * steps * PERIOD_S / 2  # Of the heading.
        cos, sin = math.cos(half_rad), math.sin(half_rad)
        north, east = cos * cos - sin * sin, 2 * sin * cos  # Where the nose points.
        speed_m_per_s = self.radius_m * self.turn_rad_per_s
        return Motion(
            (-self.radius_m * north, -self.radius_m * east, 0.0),
            (speed_m_per_s * east, -speed_m_per_s * north, 0.0),
            (0.0, 0.0, -self.turn_rad_per_s if self.inverted else self.turn_rad_per_s),
            (cos, sin, 0.0, 0.0) if self.inverted else (0.0, 0.0, sin, cos),
        )

    def errors(self, motion: Motion, steps: int) -> Errors:
        target, attitude = self.target(steps), motion.attitude
        x, y, z, _ = compose(inverse(target.attitude), attitude)
        return (
            *to_body(attitude, plus(motion.velocity_m_per_s, -1.0, target.velocity_m_per_s)),
            *to_body(attitude, plus(motion.position_m, -1.0, target.position_m)),
            *plus(motion.rates_rad_per_s, -1.0, target.rates_rad_per_s),
            *(x, y, z),
        )


PATTERNS = {
    "hover": Pattern(0.0, 0.0, inverted=False),
    "inverted": Pattern(0.0, 0.0, inverted=True),
    "circle": Pattern(5.0, 0.4, inverted=False),
}
