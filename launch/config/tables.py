"""Finds and reads launch files, and merges overrides into their tables."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from trundle.launch.config import backslashes, commas
from trundle.robot.errors import InputError, unknown

Table = dict[str, Any]

SHIPPED = Path(__file__).parent.parent / "files"
GYM = "gym:"
MOST_BYTES = 256_000
MOST_LEVELS = 8
MOST_DOTS_IN_A_LINE = 2000  # tomllib's memory grows with the square of a dotted key's length.


def names_an_environment(launch: str | Path) -> bool:
    return str(launch).lower().startswith(GYM)


def load(launch: str | Path, saved: Path | None = None) -> tuple[Path, Table]:
    """Return a launch's path and its table, or the table that a run `saved` in its place."""
    if not names_an_environment(launch):
        path = find(launch)
        return path, read(saved or path)
    name = re.sub(r"[^\w.-]", "-", str(launch).lower())  # It names run folders, on any system.
    return Path(f"{name}.toml"), read(saved) if saved else {"rig": str(launch)}


def shipped() -> dict[str, Path]:
    """Return the shipped launch files by name."""
    return {path.stem: path for path in sorted(SHIPPED.glob("*.toml"))}


def find(launch: str | Path) -> Path:
    """Return the file that a path or a shipped name stands for."""
    files = shipped()
    path = backslashes.checked_path(launch)
    try:
        if path.is_file():
            return path
        if str(launch).lower() in files:
            return files[str(launch).lower()]
        if path.exists():
            raise InputError(f"{path} is a folder or a device. Give the launch file, a .toml file.")
    except OSError as error:
        raise InputError(f"cannot look for {path}: {error.strerror}. Check the path.") from None
    raise InputError(f"{unknown('launch', str(launch), files)} Or give a .toml file's path.")


def read(path: Path) -> Table:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{path} is over {MOST_BYTES:,} bytes. Give a launch file.")
        text = path.read_text(encoding="utf-8-sig")
        return parse(text, str(path))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. Check its permissions.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save the launch file as UTF-8.") from None
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}. {_mend(text, error)}") from None


def _mend(text: str, error: ValueError) -> str:
    """Name the likely cause of a syntax error, from its line."""
    at = re.search(r"at line (\d+), column (\d+)", str(error))
    line = text.split("\n")[int(at[1]) - 1 if at else -1]
    read_so_far = line[: int(at[2])] if at else line
    if "\\" in read_so_far + line.partition("#")[0]:
        return backslashes.remedy(line.strip()[:200])
    found = [comma for comma in commas.COMMA.finditer(line) if comma.start() < len(read_so_far)]
    if found:
        return commas.remedy(found[-1][0])
    if "\N{NO-BREAK SPACE}" in read_so_far:
        return "That is a no-break space, as web pages have. Type an ordinary one."
    return f"Mend the line {line.strip()[:80]!r}." if at else "Mend it there."


def parse(text: str, source: str) -> Table:
    """Return TOML as a table with lower-case keys. Bad syntax raises `ValueError`."""
    try:
        if all(line.count(".") <= MOST_DOTS_IN_A_LINE for line in text.split("\n")):
            table: Table = _cleaned(commas.loads(text, source), source, MOST_LEVELS)
            return table
    except RecursionError:
        pass
    raise InputError(
        f"{source} is nested over {MOST_LEVELS} deep, or has a line with over "
        f"{MOST_DOTS_IN_A_LINE:,} dots. Flatten it, or split the line."
    )


def assignments(texts: list[str] | None) -> Table:
    """Read `--set KEY=VALUE`. A value is TOML, or else a bare word."""
    settings = {}
    for text in texts or ():
        key, equals, value = (piece.strip() for piece in text.partition("="))
        if not (key and equals):
            raise InputError(f"--set {text} is not KEY=VALUE. Write it as --set world.boxes=5.")
        try:
            settings[key] = parse(f"value = {value}", f"--set {key}")["value"]
        except ValueError:
            settings[key] = _bare_word(key, value)
    return settings


def _bare_word(key: str, value: str) -> str:
    """Return a value that is not TOML, unless a decimal comma is why it is not."""
    comma = commas.COMMA.search(value)
    if comma and comma[0] == value:
        pair = value.replace(",", ", ")
        raise InputError(f"--set {key}: {commas.remedy(value)} Two numbers are [{pair}].") from None
    if comma and value[0] in "[{":
        raise InputError(f"--set {key}: {commas.remedy(comma[0])}") from None
    return value


def nested(settings: Mapping[str, Any]) -> Table:
    """Turn dotted keys into tables."""
    table: Table = {}
    for key, value in settings.items():
        if key.count(".") >= MOST_LEVELS:
            raise InputError(f"the key {key[:40]} is nested over {MOST_LEVELS} deep. Check it.")
        for name in reversed(key.lower().split(".")):
            value = {name: value}
        table = merged(table, value)
    return table


def merged(under: Table, over: Table) -> Table:
    result = dict(under)
    for key, value in over.items():
        both_tables = isinstance(value, dict) and isinstance(under.get(key), dict)
        result[key] = merged(under[key], value) if both_tables else value
    return result


def _cleaned(value: Any, source: str, levels_left: int) -> Any:
    if levels_left < 0:
        raise RecursionError
    if isinstance(value, str):
        backslashes.check_string(value, source)
    if isinstance(value, list):
        items = commas.unmarked(value)
        items[:] = [_cleaned(item, source, levels_left - 1) for item in items]
        return items
    if not isinstance(value, dict):
        return value
    table = {}
    for key, item in value.items():
        if key.lower() in table:
            raise InputError(f"{source} has '{key}' twice, in different letter case. Remove one.")
        table[key.lower()] = _cleaned(item, source, levels_left - 1)
    return table
