"""What every mock does with the commands that it is given."""

from collections import deque
from typing import Any

COMMANDS_KEPT = 100_000


def record() -> deque[Any]:
    """Return a list that forgets its oldest entries, so that a long run's memory is bounded."""
    return deque(maxlen=COMMANDS_KEPT)
