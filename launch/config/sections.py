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
        raise InputError(_explained(name, error.errors()[0], table)) from None
    for key, value in table.items():
        if (decimals := commas.as_decimals(value)) != value:
            _check_one_reading(f"{name}.{key}", settings, key, table | {key: decimals}, value)
    return settings


def _check_one_reading(place: str, read: Settings, key: str, other: Table, value: Any) -> None:
    """Refuse `[0,5]` where the setting would take `[0.5]` as well."""
    if type(read).model_fields[key].annotation is Any:  # It would take anything.
        return
    try:
        type(read).model_validate(other)
    except ValidationError:
        return
    tight = commas.tight_in(value)
    assert tight
    raise InputError(f"{place}: {_either(tight.typed)}")


def _explained(section: str, error: Any, table: Table) -> str:
    place, given = ".".join(map(str, (section, *error["loc"]))), error["input"]
    cause: str = error["msg"].removeprefix("Value error, ").replace("Input should", "it must")
    if not isinstance(given, dict):
        place += f" = {reprlib.repr(given)}"
    message = f"{place}: {cause.removesuffix('.')}."
    if isinstance(given, str) and (comma := commas.COMMA.search(given)):
        return f"{message} {commas.remedy(comma[0])}"
    if isinstance(given, str) and "\\" in given and "backslash" not in cause:
        return f"{message} {backslashes.remedy(given[:200])}"
    tight = commas.tight_in(table.get(error["loc"][0]) if error["loc"] else table)
    return f"{message} {_either(tight.typed)}" if tight else message


def _either(typed: str) -> str:
    return (
        f"If {typed} has a decimal comma, write {typed.replace(',', '.')}; if it is two numbers, "
        f"write {typed.replace(',', ', ')}."
    )
