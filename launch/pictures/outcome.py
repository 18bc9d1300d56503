"""What a score or a learning curve is made of."""

from typing import NamedTuple


class Outcome(NamedTuple):
    """A figure to report: `scale` times one column of the trials, divided by another."""

    name: str
    unit: str
    column: str
    per: str  # "steps" or "trials".
    scale: float = 1.0
    lower_is_better: bool = False
