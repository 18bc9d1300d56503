"""Writes the command that trains a run's controller afresh in `fast`, for another delay."""

import json
import shlex
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from trundle.launch.config import tables
from trundle.launch.config.config import Config, configure
from trundle.launch.config.launch import Launch
from trundle.launch.config.plugins import name_of
from trundle.launch.config.tables import Table
from trundle.robot import InputError, cartpole

LEARNING = ("robot", "world", "task", "controller")  # The sections that a policy is shaped by.


def retraining_command(config: Config, delay_s: float) -> str:
    """Return it quoted for this system's shell."""
    words = ["trundle", "train", str(config.launch.file), "--controller", config.controller.name]
    for key, value in (_settings(config) | _for_delay(config, delay_s)).items():
        words += ["--set", f"{key}={_as_toml(value)}"]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _settings(config: Config) -> Table:
    """Return the user's overrides, and those that came with a policy or a resumed run."""
    launch, given = config.launch, tables.nested(config.launch.settings)
    plain: Table = {}
    with suppress(InputError):  # A user's class may need a setting that only the policy has.
        plain = configure(
            Launch(launch.file, "fast", None, config.controller.name, given)
        ).as_table()
    known, whole = dict(_dotted(plain, LEARNING)), _dotted(config.as_table(), LEARNING)
    inherited = {key: value for key, value in whole if known.get(key) != value}
    return dict(_dotted(given, (*LEARNING, "train"))) | inherited


def _for_delay(config: Config, delay_s: float) -> Table:
    settings: Table = {"world.delay_s": delay_s}
    if isinstance(body := config.rig.body, cartpole.Body):
        needed = body.model_copy(update={"pushes_in_flight": None}).in_flight(delay_s)
        if body.in_flight(delay_s) < needed:  # The launch file fixes too few.
            settings["robot.pushes_in_flight"] = needed
    return settings


def _dotted(table: Table, sections: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    for section in sections:
        for key, value in table.get(section, {}).items():
            yield f"{section}.{key}", value


def _as_toml(value: Any) -> str:
    """Return a value on one line, which TOML libraries do not offer."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{_as_toml(k)}={_as_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(_as_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False, default=name_of)
