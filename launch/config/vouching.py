"""A stored file may have come from anyone, so its word alone never imports a class."""

import re
from collections.abc import Iterator

from trundle.launch.config.plugins import name_of
from trundle.launch.config.tables import GYM, Table
from trundle.robot.errors import InputError

_CODE = re.compile(r"[^\s:]+:\S+")


def code_in(value: object) -> Iterator[str]:
    """Yield each text that might be module:Class, wherever in some settings it stands."""
    if isinstance(value, type):
        yield name_of(value)
    elif isinstance(value, str) and _CODE.fullmatch(value.strip()):
        yield value
    elif isinstance(value, dict | list | tuple):
        for member in value.values() if isinstance(value, dict) else value:
            yield from code_in(member)


def code_in_launch(table: Table) -> list[str]:
    """Like `code_in`, but an environment that is registered already needs no import."""
    rig, world = str(table.get("rig", "")), table.get("world")
    named = [rig] * (":" in rig.removeprefix(GYM)) + list(code_in(table | {"rig": ""}))
    if rig.startswith(GYM) and isinstance(world, dict) and "launch" in world:
        named.append(str(world["launch"]))  # One of our own, on a file that may name anything.
    return named


def check_vouched(stored: list[str], given: list[str], source: object) -> None:
    """Refuse the first of a stored file's names that the user has not given too."""
    for name in stored:
        if name not in given:
            raise InputError(
                f"{source} names {name}, and a stored file alone never imports code. If you trust "
                "that code, name it again as when it began: by option, or in your launch file."
            )
