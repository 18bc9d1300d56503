"""What a store must know of the states in order to generalise: where each one lies."""

from typing import Protocol

from trundle.robot.arrays import Floats
from trundle.robot.kernel import kernel


class Space(Protocol):
    """A unit cube, with its most telling axes first. There is one copy for each behaviour."""

    @property
    def copies(self) -> int: ...

    @property
    def importance(self) -> Floats:
        """What a squared difference along each axis adds to a squared distance."""

    @property
    def rest(self) -> float:
        """The usual value of a coordinate."""

    def locate(self, state: int) -> tuple[int, Floats]:
        """Return the state's copy and its point, which is the caller's until the next call."""


@kernel
def half_of(coordinate: float) -> int:
    return int(coordinate >= 0.5)


@kernel
def zoom(point: Floats, axis: int) -> int:
    """Return which half of the cube a point is in, and stretch that half to be the whole cube."""
    half = half_of(point[axis])
    point[axis] = 2 * point[axis] - half
    return half
