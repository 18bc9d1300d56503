"""Seats one to eight sonars in the eight slots of a reading.

Rewards, states and mirroring know a slot by its role, so they fit any body. An empty slot never
sees anything.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

from trundle.robot.pusher.reading import SONARS

# The angles that suit each slot on the left: rear, side, outer front and middle.
_LEFT_DEG = ((95, 180), (50, 95), (20, 50), (0, 45))
_SECTORS_DEG = (*_LEFT_DEG, *((-high, -low) for low, high in reversed(_LEFT_DEG)))


@cache
def seated(angles_deg: tuple[float, ...]) -> tuple[int | None, ...]:
    """Return the sonar in each slot. They keep their order, and the middle is filled first.

    A sonar that points straight ahead takes both middle slots, so that it is its own mirror image.
    """
    sonars = list(range(len(angles_deg)))
    if 0 in angles_deg and len(sonars) < SONARS:
        sonars = sorted([*sonars, angles_deg.index(0)])

    def misfit(slots: Sequence[int]) -> tuple[float, float]:
        misses_deg = [
            _miss_deg(angles_deg[sonar], slot) for sonar, slot in zip(sonars, slots, strict=True)
        ]
        outwardness = sum(abs(slot - (SONARS - 1) / 2) for slot in slots)
        return sum(miss**2 for miss in misses_deg), outwardness

    best = min(combinations(range(SONARS), len(sonars)), key=misfit)
    return tuple(map(dict(zip(best, sonars, strict=True)).get, range(SONARS)))


def _miss_deg(angle_deg: float, slot: int) -> float:
    low, high = _SECTORS_DEG[slot]
    return max(low - angle_deg, angle_deg - high, 0)
