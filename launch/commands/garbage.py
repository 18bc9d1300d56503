"""For processes that drive no robot, and whose time goes largely on imports."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

OBJECTS_BETWEEN_COLLECTIONS = 200_000


def collect_seldom() -> None:
    """Going through numba's and matplotlib's objects for garbage takes a sixth of the time."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Python would go through them all once more as it exits.


@contextmanager
def collecting_seldom() -> Iterator[None]:
    usual = gc.get_threshold()
    collect_seldom()
    try:
        yield
    finally:
        gc.set_threshold(*usual)
