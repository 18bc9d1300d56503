"""CSV that is safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable, Mapping
from typing import Any, TextIO

FORMULA_STARTS = ("=", "+", "-", "@")


def write_csv(file: TextIO, columns: Iterable[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """Write a header and the rows, to a file opened with `newline=""`. None is an empty cell."""
    names = list(columns)
    writer = csv.writer(file)
    writer.writerow(map(_cell, names))
    writer.writerows([_cell(row.get(name)) for name in names] for row in rows)


def _cell(value: Any) -> Any:
    """Put an apostrophe before text that would run as a formula. Numbers stay numbers."""
    if isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS):
        return f"'{value}"
    return value
