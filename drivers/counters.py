"""Counters that wrap round, as encoders and firmware clocks do."""


def wrapped(change: int, units: int) -> int:
    """Return the shortest way round a counter of `units` steps."""
    return (change + units // 2) % units - units // 2
