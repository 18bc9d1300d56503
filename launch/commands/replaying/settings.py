"""The settings of a replay: the run's own launch file, with the user's changes."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from trundle.launch.commands.replaying.finding import beside
from trundle.launch.config import tables
from trundle.launch.config.config import Config, configure
from trundle.launch.config.launch import Launch
from trundle.launch.config.plugins import find_module, name_of
from trundle.launch.config.trust import check_trusted, code_named_in
from trundle.launch.storage import run_folder
from trundle.launch.storage.log_reader import read_header
from trundle.launch.storage.policy import Policy


class Changes(NamedTuple):
    """What the user wants otherwise than the run had it."""

    controller: str | type | None
    settings: Mapping[str, Any]
    policy: Policy | None
    seed: int | None
    trust: bool


def config_of(log: Path, changes: Changes, policy: Policy | None) -> Config:
    """If the run is trusted, users' classes are looked for beside its original launch file."""
    saved, original = beside(log, run_folder.LAUNCH), str(read_header(log).get("launch_file"))
    if not changes.trust:
        _import_only_the_users_code(saved, changes)
    file = original if os.path.isfile(original) else saved
    launch = Launch(file, "mock", controller=changes.controller, settings=changes.settings)
    return configure(launch, policy, saved)


def is_the_runs_own(controller: str | type, log: Path) -> bool:
    name = name_of(controller) if isinstance(controller, type) else controller
    section = tables.read(beside(log, run_folder.LAUNCH)).get("controller")
    return isinstance(section, dict) and name.lower() == str(section.get("name")).lower()


def _import_only_the_users_code(saved: Path, changes: Changes) -> None:
    typed = tables.nested(changes.settings)
    if changes.controller:
        typed = tables.merged(typed, {"controller": {"name": changes.controller}})
    own, needed = code_named_in(typed), code_named_in(tables.merged(tables.read(saved), typed))
    check_trusted(saved.parent, [name for name in needed if name not in own])
    for name in own:  # Now, before a file of the same name in the run's folder could be taken.
        find_module(name.rpartition(":")[0], Path.cwd())
