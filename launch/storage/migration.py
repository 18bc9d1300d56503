"""What was added after files had been written, and what its absence from a file means."""

from collections.abc import Collection
from typing import Any

# Fields whose arrays keep their initial values, when a checkpoint lacks them.
ADDED_ARRAYS = frozenset({"steps_since_failure"})

# Keys of a meaning whose value an older file does not tell, so it is taken to fit.
ADDED_MEANINGS = frozenset({"robot.mass_kg", "robot.length_m"})

# By section: the value that behaves as Trundle did before it had the setting.
ADDED_SETTINGS: dict[str, dict[str, Any]] = {
    "controller": {"forward_value": 0.0, "settle_steps": 10**15},
    "task": {"hold_near": False},
}


def former_settings(section: str, keys: Collection[str]) -> dict[str, Any]:
    """Return what a stored section means by leaving out any of these keys."""
    return {key: value for key, value in ADDED_SETTINGS[section].items() if key in keys}
