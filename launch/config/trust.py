"""A folder may be anybody's. So the code that its settings name runs only if the user says so."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from trundle.launch.config.tables import GYM, Table, names_an_environment
from trundle.robot.errors import InputError


def code_named_in(table: Table) -> list[str]:
    """Return each name in a launch's settings that would be imported."""
    rig, world = str(table.get("rig", "")), table.get("world")
    named = list(_names_in(table | {"rig": ""}))
    if ":" in rig.removeprefix(GYM):  # An environment that is registered already needs no import.
        named.insert(0, rig)
    if names_an_environment(rig) and isinstance(world, dict) and "launch" in world:
        named.append(str(world["launch"]))  # One of our own, on a file that may name anything.
    return named


def check_trusted(folder: Path, untrusted: Sequence[str], remedy: str = "add --trust") -> None:
    if untrusted:
        raise InputError(
            f"{folder} needs {', '.join(untrusted)}, and a folder alone never imports code. "
            f"If you trust that code, {remedy}."
        )


def _names_in(value: object) -> Iterator[str]:
    """Yield each text that might be module:Class, wherever in the settings it stands."""
    if isinstance(value, str):
        _, colon, member = value.rpartition(":")
        if colon and (member.isidentifier() or names_an_environment(value)):  # Not C:/notes.txt.
            yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _names_in(member)
