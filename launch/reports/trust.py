"""Reads a run's settings without importing code that only the run folder vouches for."""

from pathlib import Path
from typing import NamedTuple

from trundle.launch.config.config import Config, configure
from trundle.launch.config.launch import Launch
from trundle.launch.config.rigs import find_rig
from trundle.launch.config.trust import check_trusted, code_named_in
from trundle.launch.reports.saved import launch_of
from trundle.launch.rigs.rig import Rig
from trundle.launch.storage import run_folder


class Setting(NamedTuple):
    """As much of a run's set-up as may be built."""

    rig: Rig | type[Rig]
    config: Config | None  # With the rig's default controller, if the run's own is withheld.
    withheld: list[str]  # The names that were not imported.


def setting_of(folder: Path, trust: bool) -> Setting:
    table, path = launch_of(folder), folder / run_folder.LAUNCH
    rig_name = str(table.get("rig", ""))
    named = [] if trust else code_named_in(table)
    if rig_name in named:
        check_trusted(folder, named)
    if not named:
        config = configure(Launch(path), saved=path)
        return Setting(config.rig, config, [])
    _, kind = find_rig(rig_name, folder, ())
    if named != code_named_in({"controller": table.get("controller")}):
        return Setting(kind, None, named)
    config = configure(Launch(path, controller=next(iter(kind.controllers))), saved=path)
    return Setting(config.rig, config, named)
