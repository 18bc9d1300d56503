"""The axis of a learning curve, in a report and in the live view."""


def needs_log_scale(low: float, high: float, per: str) -> bool:
    """Say whether long trials, or the cost of a crash, would flatten the rest of a curve."""
    return (0 < 100 * low < high and per == "trials") or low < 100 * high < 0
