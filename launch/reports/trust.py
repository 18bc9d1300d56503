"""Reads a run's settings without importing code that only the run folder vouches for."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from trundle.launch.config.config import Config, configure
from trundle.launch.config.launch import Launch
from trundle.launch.config.rigs import find_rig
from trundle.launch.config.tables import GYM, Table
from trundle.launch.reports.saved import launch_of
from trundle.launch.rigs.rig import Rig
from trundle.launch.storage import run_folder
from trundle.robot.errors import InputError


class Setting(NamedTuple):
    """As much of a run's set-up as may be built."""

    rig: Rig | type[Rig]
    config: Config | None  # With the rig's default controller, if the run's own is withheld.
    withheld: list[str]  # The names that were not imported.


def setting_of(folder: Path, trust: bool) -> Setting:
    table, path = launch_of(folder), folder / run_folder.LAUNCH
    rig_name, named = str(table.get("rig", "")), [] if trust else _code_in_launch(table)
    if rig_name in named:
        raise InputError(
            f"{folder} needs the rig {rig_name}, and a run folder alone never imports code. "
            "If you trust that code, add --trust."
        )
    if not named:
        config = configure(Launch(path))
        return Setting(config.rig, config, [])
    _, kind = find_rig(rig_name, folder, ())
    if named != list(_code_in(table.get("controller"))):
        return Setting(kind, None, named)
    config = configure(Launch(path, controller=next(iter(kind.controllers))))
    return Setting(config.rig, config, named)


def _code_in_launch(table: Table) -> list[str]:
    """An environment that is registered already needs no import."""
    rig, world = str(table.get("rig", "")), table.get("world")
    named = [rig] * (":" in rig.removeprefix(GYM)) + list(_code_in(table | {"rig": ""}))
    if rig.startswith(GYM) and isinstance(world, dict) and "launch" in world:
        named.append(str(world["launch"]))  # One of our own, on a file that may name anything.
    return named


def _code_in(value: object) -> Iterator[str]:
    """Yield each text that might be module:Class, wherever in the settings it stands."""
    if isinstance(value, str) and ":" in value:
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _code_in(member)
