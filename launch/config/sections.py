"""Checks one section of a launch file, and explains what is wrong with it."""

import reprlib
from typing import Any, TypeVar

from pydantic import ValidationError

from trundle.launch.config import backslashes, commas
from trundle.launch.config.tables import Table
from trundle.robot.errors import InputError
from trundle.robot.settings import Settings

SettingsT = TypeVar("SettingsT", bound=Settings)


def section(name: str, kind: type[SettingsT], table: Table, chooser: str = "") -> SettingsT:
    """Return the settings in a table, apart from the key that chose their kind."""
    table = {key: table[key] for key in table if key != chooser}
    try:
        settings = kind.model_validate(table)
    except ValidationError as error:
        message = _explained(name, error.errors()[0])
        raise InputError(message + _hint_at_commas(kind, table)) from None
    for key, value in table.items():
        # Refuse `[0,5]` where the setting would take `[0.5]` too, unless it would take anything.
        if (tight := commas.tight_in(value)) and kind.model_fields[key].annotation is not Any:
            other = commas.as_decimals(value, longest=2)
            if other != value and _takes(kind, table | {key: other}):
                raise InputError(f"{name}.{key}: {commas.either(tight)}")
    return settings


def _hint_at_commas(kind: type[Settings], table: Table) -> str:
    """Blame a decimal comma in a list only where a point would have been accepted."""
    for key, value in table.items():
        tight = commas.tight_in(value)
        if tight and _takes(kind, table | {key: commas.as_decimals(value)}):
            return f" {commas.either(tight)}"
    return ""


def _takes(kind: type[Settings], table: Table) -> bool:
    try:
        kind.model_validate(table)
    except ValidationError:
        return False
    return True


def _explained(section: str, error: Any) -> str:
    place, given = ".".join(map(str, (section, *error["loc"]))), error["input"]
    cause: str = error["msg"].removeprefix("Value error, ").replace("Input should", "it must")
    if not isinstance(given, dict):
        place += f" = {reprlib.repr(given)}"
    message = f"{place}: {cause.removesuffix('.')}."
    if isinstance(given, str) and (comma := commas.COMMA.match(given.strip())):
        return f"{message} {commas.remedy(comma[0])}"
    if isinstance(given, str) and "\\" in given and "backslash" not in cause:
        return f"{message} {backslashes.remedy(given[:200])}"
    return message
