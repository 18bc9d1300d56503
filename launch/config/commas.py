"""Notices a decimal comma. Inside a list TOML reads one, without complaint, as two numbers."""

import math
import re
import tomllib
from typing import Any

from trundle.robot.errors import InputError

COMMA = re.compile(r"(?<![\w.])[-+]?\d+,\d+(?:[eE][-+]?\d+)?(?![\w.])")
_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'{3}.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*\''''
_COMMENTS = re.compile(rf"({_STRING})|#[^\n]*", re.DOTALL)
_LISTS = re.compile(rf"{_STRING}|\[([-+\d\s,._eE]*)\]", re.DOTALL)
_MARK = "as typed,"


class Tight(list[Any]):
    """A list typed like `[0,5]`. Only its setting can tell whether that might be one number."""

    typed: str  # All that stood between the brackets.


def remedy(typed: str) -> str:
    return f"{typed} has a decimal comma. Write {typed.replace(',', '.')}."


def loads(text: str, source: str) -> dict[str, Any]:
    """Read TOML, refusing a list like `[0,5, 1,5]`, and leaving marks for `unmarked`."""

    def marked(match: re.Match[str]) -> str:
        typed = (match[1] or "").strip().removesuffix(",")
        if not (comma := COMMA.search(typed)):
            return match[0]
        groups = re.split(r",\s+", typed)
        if len(groups) > 1 and all(group.count(",") < 2 for group in groups):
            raise InputError(
                f"{source}: in a list, {remedy(comma[0])} If those are two numbers, put a space "
                "after the comma."
            )
        squeezed = "".join(typed.split())
        return f'[{typed}, {{"{_MARK}" = "{squeezed}"}}]'

    table = tomllib.loads(text)  # First, because the patterns rely on every string being closed.
    if COMMA.search(text):
        table = tomllib.loads(_LISTS.sub(marked, _COMMENTS.sub(r"\1", text)))
    return table


def unmarked(items: list[Any]) -> list[Any]:
    if not (items and isinstance(items[-1], dict) and _MARK in items[-1]):
        return items
    tight = Tight(items[:-1])
    tight.typed = items[-1][_MARK]
    return tight


def tight_in(value: Any) -> Tight | None:
    """Return the first tight list in a value."""
    if isinstance(value, Tight):
        return value
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return next(filter(None, map(tight_in, items)), None)


def either(tight: Tight) -> str:
    typed = COMMA.findall(tight.typed)[0]
    return (
        f"If {typed} has a decimal comma, write {typed.replace(',', '.')}; if it is two numbers, "
        f"write {typed.replace(',', ', ')}."
    )


def as_decimals(value: Any, longest: float = math.inf) -> Any:
    """Return the value with each list like `[0,5]`, up to some length, read as `[0.5]`."""
    if isinstance(value, Tight) and len(value) <= longest:
        pointed = COMMA.sub(lambda comma: comma[0].replace(",", "."), value.typed)
        return [float(number) for number in pointed.split(",")]
    if isinstance(value, dict):
        return {key: as_decimals(item, longest) for key, item in value.items()}
    return [as_decimals(item, longest) for item in value] if isinstance(value, list) else value
