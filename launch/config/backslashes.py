"""Notices a Windows path, whose backslashes TOML reads as escapes and other systems as letters."""

import os
import re
from pathlib import Path

from trundle.robot.errors import InputError

_ESCAPES = str.maketrans({"\b": r"\b", "\t": r"\t", "\n": r"\n", "\f": r"\f", "\r": r"\r"})
# After a drive, or before a file's name or a module:Class. Text may have tabs and lines of its own.
_ESCAPED_PATH = re.compile(
    r"\A(?:[A-Za-z]:|\.\.?)[\t\r]|\A[A-Za-z]:\n\w|[\b\f]"
    r"|[\t\n\r]\w[\w -]*(?:\.[a-z][a-z0-9]+|:[A-Z]\w+)\Z"
)


def remedy(typed: str) -> str:
    return f"{typed} has a backslash. Write a path with / instead, which works on Windows too."


def check_string(text: str, source: str) -> None:
    r"""Refuse a string that was typed like "C:\temp\new.csv"."""
    if _ESCAPED_PATH.search(text):
        raise InputError(f"{source}: {remedy(text.translate(_ESCAPES)[:200])}")


def checked_path(path: str | Path) -> Path:
    if os.sep != "\\" and "\\" in str(path) and not os.path.exists(path):
        raise InputError(remedy(str(path)))
    return Path(path)
