"""A launch's settings by their dotted keys."""

from collections.abc import Mapping
from typing import Any

from trundle.launch.commands.calibration.fitting import Unknown
from trundle.launch.config import tables
from trundle.launch.config.config import Config
from trundle.robot.ranges import Ranged, middle, typical


def looked_up(table: Mapping[str, Any], key: str) -> Any:
    """Return a setting, or None if the table has no such key."""
    section, _, name = key.partition(".")
    return table.get(section, {}).get(name)


def setting(config: Config, key: str) -> Ranged:
    value = looked_up(config.as_table(), key)
    return (value[0], value[1]) if isinstance(value, list) else float(value)


def usual(config: Config, key: str) -> float:
    return middle(setting(config, key))


def setting_to_fit(
    config: Config, key: str, bounds: tuple[float, float], spread: float, **options: Any
) -> Unknown:
    """Return the unknown whose guess is what the launch file says. The options are `Unknown`'s."""
    return Unknown(key, usual(config, key), *bounds, spread, **options)


def simulated(config: Config, values: Mapping[str, float]) -> tuple[Any, Any]:
    """Return a body and a world with these values, no ranges and nothing left to chance."""
    changes = tables.nested(values)
    body = typical(config.rig.body).model_copy(update=changes.get("robot"))
    return body, typical(config.rig.world).model_copy(update=changes.get("world")).noiseless()
