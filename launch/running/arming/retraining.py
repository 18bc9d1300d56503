"""Writes the command that trains a run's controller afresh in `fast`, for another delay."""

import shlex
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from trundle.launch.config import tables
from trundle.launch.config.config import Config, configure
from trundle.launch.config.launch import Launch
from trundle.launch.config.tables import Table
from trundle.launch.config.toml_text import inline
from trundle.robot import InputError

LEARNING = ("robot", "world", "task", "controller")  # The sections that a policy is shaped by.


def retraining_command(config: Config, delay_s: float) -> str:
    """Return it quoted for this system's shell."""
    words = ["trundle", "train", str(config.launch.file), "--controller", config.controller.name]
    for key, value in (_settings(config) | config.robot_rig.settings_for(delay_s)).items():
        words += ["--set", f"{key}={inline(value)}"]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _settings(config: Config) -> Table:
    """Return the user's overrides, and those that came with a policy or a resumed run."""
    launch, given = config.launch, tables.nested(config.launch.settings)
    plain: Table = {}
    with suppress(InputError):  # A user's class may need a setting that only the policy has.
        afresh = Launch(launch.file, controller=config.controller.name, settings=given)
        plain = configure(afresh).as_table()
    known, whole = dict(_dotted(plain, LEARNING)), _dotted(config.as_table(), LEARNING)
    inherited = {key: value for key, value in whole if known.get(key) != value}
    return dict(_dotted(given, (*LEARNING, "train"))) | inherited


def _dotted(table: Table, sections: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    for section in sections:
        for key, value in table.get(section, {}).items():
            yield f"{section}.{key}", value
