"""Reads a run's settings without importing code that only the run folder vouches for."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from trundle.launch.config.config import Config, configure
from trundle.launch.config.launch import Launch
from trundle.launch.reports.saved import launch_of
from trundle.launch.rigs import rig_named
from trundle.launch.rigs.rig import Rig
from trundle.launch.storage import run_folder

OUTSIDE = "gym:"  # Begins the name of an outside environment, and imports nothing by itself.


class Setting(NamedTuple):
    """As much of a run's set-up as may be built."""

    rig: Rig | type[Rig]
    config: Config | None  # With the rig's default controller, if the run's own is withheld.
    withheld: list[str]  # The names that were not imported.


def setting_of(folder: Path, trust: bool) -> Setting:
    table, path = launch_of(folder), folder / run_folder.LAUNCH
    named = [] if trust else list(_code_in(table | {"rig": _rig(table).removeprefix(OUTSIDE)}))
    if not named:
        config = configure(Launch(path))
        return Setting(config.rig, config, [])
    kind = rig_kind(folder)
    if named == list(_code_in(table.get("controller"))) and not _rig(table).startswith(OUTSIDE):
        config = configure(Launch(path, controller=next(iter(kind.controllers))))
        return Setting(config.rig, config, named)
    return Setting(kind, None, named)


def rig_kind(folder: Path) -> type[Rig]:
    return rig_named(_rig(launch_of(folder)).partition(":")[0].lower())


def _rig(table: dict[str, Any]) -> str:
    return str(table.get("rig", ""))


def _code_in(value: object) -> Iterator[str]:
    """Yield each text that might be module:Class, wherever in the settings it stands."""
    if isinstance(value, str) and ":" in value:
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _code_in(member)
