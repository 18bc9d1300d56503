"""What the box-pusher senses and does, and the one rule that turns ranges into gates."""

import math
from enum import IntEnum
from typing import NamedTuple

from trundle.robot.kernel import kernel, part

SONARS = 8
CENTRE = 0b0001_1000  # The two middle sonars, as bits.
FRONT = 0b0011_1100  # The four middle ones.


class Move(IntEnum):
    """The five actions. A policy stores their order."""

    FORWARD = 0
    LEFT_22 = 1
    RIGHT_22 = 2
    LEFT_45 = 3
    RIGHT_45 = 4


# Plain integers, because compiled code cannot mix them with enum members.
FORWARD, LEFT_22, RIGHT_22, LEFT_45, RIGHT_45 = map(int, Move)
NO_MOVE = -1
TURNS_RAD = tuple(math.radians(degrees) for degrees in (0, 22, -22, 45, -45))


class Reading(NamedTuple):
    """What the robot senses at rest after a move.

    It has eight slots for sonars, filled as `Body.slots` says. Slot 0 is the leftmost, and bit 0.
    """

    ranges_m: tuple[float, ...]  # From each transducer; infinite for no echo or no sonar.
    near_bits: int
    far_bits: int
    bump: bool
    stuck: bool
    action: int  # The move really applied; NO_MOVE at the start of a trial.
    travel_m: float  # Forward during that move: by the encoders, or else as commanded.
    turn_rad: float = 0.0  # Leftward, likewise. A push off centre turns the robot too.

    @property
    def near(self) -> tuple[bool, ...]:
        return tuple(bool(self.near_bits >> sonar & 1) for sonar in range(SONARS))

    @property
    def far(self) -> tuple[bool, ...]:
        return tuple(bool(self.far_bits >> sonar & 1) for sonar in range(SONARS))

    @property
    def bits(self) -> int:
        """All 18 bits, lowest first: NEAR, FAR, BUMP, STUCK."""
        return self.near_bits | self.far_bits << 8 | self.bump << 16 | self.stuck << 17

    def __str__(self) -> str:
        pairs = zip(self.near, self.far, strict=True)
        gates = "".join("N" if near else "F" if far else "." for near, far in pairs)
        flags = {"BUMP": self.bump, "STUCK": self.stuck}
        return " ".join([gates, *(name for name, on in flags.items() if on)])


@part
class Gates(NamedTuple):
    """Turns raw samples into a reading, in the same way on every backend."""

    near_m: float
    far_m: float
    bump_by_sonar: bool
    bump_range_m: float

    def reading(
        self,
        ranges_m: tuple[float, ...],
        bumper: bool,
        stuck: bool,
        action: int,
        travel_m: float,
        turn_rad: float = 0.0,
    ) -> Reading:
        near_bits = _closer_than(ranges_m, self.near_m)
        far_bits = _closer_than(ranges_m, self.far_m) & ~near_bits
        if self.bump_by_sonar:  # The outer sonars would give BUMP all along a wall.
            bumper = _closer_than(ranges_m, self.bump_range_m) & CENTRE != 0
        return Reading(ranges_m, near_bits, far_bits, bumper, stuck, action, travel_m, turn_rad)


@kernel
def is_stuck(achieved: float, commanded: float) -> bool:
    """Say whether a move, straight or turning, made under half of its commanded motion."""
    return achieved / commanded < 0.5


@kernel
def _closer_than(ranges_m: tuple[float, ...], limit_m: float) -> int:
    bits = 0
    for sonar in range(SONARS):
        bits |= int(ranges_m[sonar] < limit_m) << sonar
    return bits
