"""The one rule that steers a move, on a robot and in the fast model."""

import math
from typing import NamedTuple, Protocol

from trundle.robot.kernel import part
from trundle.robot.pusher.body import Body

STOP_TIMEOUT_S = 3.0


class Headway(NamedTuple):
    made: float  # Since the move began, in its direction.
    moving: bool
    stalled: bool
    interrupted: bool


class Motion(Protocol):
    """A base, in the course of one move."""

    def tick(self, speed: float) -> Headway:
        """Drive in the move's direction for one period."""


@part
class Axis(NamedTuple):
    """How the base may move straight (in metres) or turn (in radians)."""

    top_speed: float
    acceleration: float
    tolerance: float
    period_s: float
    response_s: float
    timed: bool  # Without encoders, headway is what was commanded.

    def steer(self, motion: Motion, goal: float) -> None:
        """Go until the goal is near, or until the base falls far behind its setpoints."""
        patience_s = self.response_s + self.period_s + self.top_speed / self.acceleration / 2
        made = expected = mark = waited_s = 0.0
        while goal - made > self.tolerance:
            speed = self.speed_for(goal - made)
            made, _, stalled, interrupted = motion.tick(speed)
            expected, waited_s = expected + speed * self.period_s, waited_s + self.period_s
            if self.timed or interrupted or made - mark >= expected / 10:
                expected, mark, waited_s = 0.0, made, 0.0
            elif waited_s >= patience_s or stalled:
                break

    def speed_for(self, remaining: float) -> float:
        """Return the highest speed from which the base can still stop at the goal."""
        if self.timed:  # It does not creep up to its goal: on little power, motors do not turn.
            return min(self.top_speed, remaining / self.period_s)
        braking = math.sqrt(self.acceleration * remaining)  # At half the rate, for a margin.
        return min(self.top_speed, remaining / self.response_s, braking)

    def stop(self, motion: Motion) -> bool:
        """Command rest. Return whether it came in time."""
        for ticks in range(1, math.ceil(STOP_TIMEOUT_S / self.period_s) + 1):
            moving = motion.tick(0.0).moving
            # Until the base's delay has passed, its odometry is from before this call.
            if ticks * self.period_s >= self.response_s / 2 and not moving:
                return True
        return False


def axes(body: Body, period_s: float, response_s: float) -> tuple[Axis, Axis]:
    """Return the straight axis and the turning one, on a base with this timing."""
    timing = period_s, max(response_s, body.response_s), not body.encoders
    turn_rad_per_s, turn_rad_per_s2 = map(math.radians, (body.turn_deg_per_s, body.turn_deg_per_s2))
    return (
        Axis(body.speed_m_per_s, body.acceleration_m_per_s2, 0.05 * body.step_m, *timing),
        Axis(turn_rad_per_s, turn_rad_per_s2, math.radians(1.5), *timing),
    )
