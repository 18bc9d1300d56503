"""A launch file that explains each of its settings."""

from collections.abc import Iterator
from itertools import takewhile
from textwrap import wrap
from typing import Any

from trundle.launch.commands.reference.sections import Section, settings_in
from trundle.launch.config.config import Config
from trundle.launch.config.tables import Table
from trundle.launch.config.toml_text import inline
from trundle.launch.rigs.rig import RobotRig

WIDTH = 100


def opening_comment(text: str) -> list[str]:
    return list(takewhile(lambda line: line.startswith("#"), text.splitlines()))


def commented(config: Config, given: Table, opening: list[str]) -> str:
    """Set what is `given`, and show every other setting, commented out, with its default."""
    lines = [*opening, "# A setting that is commented out shows its default."]
    lines.append(f"rig = {inline(config.rig_name)}")
    table = config.as_table()
    for section in _sections(config):
        values = table[section.name]
        if body := list(_lines(config, section, values, given.get(section.name, {}))):
            lines += ["", f"[{section.name}]", *body]
    return "\n".join(lines) + "\n"


def _sections(config: Config) -> Iterator[Section]:
    yield Section("robot", type(config.rig.body))
    yield Section("world", type(config.rig.world))
    yield Section("task", type(config.task.settings), ("name", config.task.name))
    name, _, settings = config.controller
    yield Section("controller", type(settings), ("name", name))
    yield Section("train", type(config.train))
    if config.serial:
        yield Section("serial", type(config.serial.settings), ("driver", config.serial.name))
    if isinstance(config.rig, RobotRig):
        yield Section("limits", type(config.limits))
        yield Section("mock", type(config.mock))


def _lines(config: Config, section: Section, values: Table, given: Table) -> Iterator[str]:
    if section.name == "controller":
        choices = ", ".join(config.rig.controllers)
        yield from _comment(f"One of {choices}; or module:Class. Each has its own settings.")
    if section.chosen_by:
        yield f"{section.chosen_by[0]} = {inline(section.chosen_by[1])}"
    for key, _, takes, description in settings_in(section):
        yield from _comment(f"{description} ({takes})".lstrip())
        if key not in values:
            yield f"# {key} is not set."
        else:
            yield from (line if key in given else f"# {line}" for line in _set(key, values[key]))


def _comment(text: str) -> list[str]:
    return wrap(text, WIDTH, initial_indent="## ", subsequent_indent="## ")


def _set(key: str, value: Any) -> list[str]:
    line = f"{key} = {inline(value)}"
    if isinstance(value, str) and "\n" in value and "'''" not in value and "\r" not in value:
        return f"{key} = '''\n{value}'''".split("\n")
    if len(line) > WIDTH and isinstance(value, list):
        return [f"{key} = [", *(f"    {inline(item)}," for item in value), "]"]
    return [line]
