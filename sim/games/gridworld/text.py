"""Reads grids as people type them. What is wrong with one is a `ValueError` that names its line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

OPEN, WALL, START = ".", "#", "S"
ARROWS = ("^U↑", ">R→", "VD↓", "<L←")  # The ways to write each move.
LONGEST_SIDE = 100
MOST_REWARD = 1e6

_NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]+)?|(?<!\S)\.[0-9]+(?!\S))(?:E[-+]?[0-9]+)?"
_SIGNS = {"+": "+1", "-": "-1"}


class Row(NamedTuple):
    line: int  # From 1, at the grid's first row.
    cells: tuple[str, ...]

    def place(self, column: int) -> str:
        return f"line {self.line}, cell {column + 1}"


def read_grid(text: str) -> list[Row]:
    """Return rows of `OPEN`, `WALL`, `START` and, for each exit, its reward with a sign."""
    return [
        Row(row.line, tuple(_cell(row, column) for column in range(len(row.cells))))
        for row in _rectangle(text)
    ]


def tidied(rows: list[Row]) -> str:
    width = max(len(cell) for row in rows for cell in row.cells)
    return "".join(" ".join(cell.rjust(width) for cell in row.cells) + "\n" for row in rows)


def is_exit(cell: str) -> bool:
    return cell not in (OPEN, WALL, START)


def read_arrows(text: str, grid: list[Row]) -> Iterator[int | None]:
    """Yield the move in each cell but the walls, from a grid of arrows. An exit has none."""
    rows = _rectangle(text)
    typed, needed = (f"{len(each[0].cells)} wide and {len(each)} high" for each in (rows, grid))
    if typed != needed:
        raise ValueError(f"it is {typed}, and the world is {needed}. Give an arrow for each cell.")
    for row, under in zip(rows, grid, strict=True):
        for column, (arrow, cell) in enumerate(zip(row.cells, under.cells, strict=True)):
            if cell != WALL:
                move = next((move for move, ways in enumerate(ARROWS) if arrow in [*ways]), None)
                if move is None and not is_exit(cell):
                    raise ValueError(f"{row.place(column)} is no arrow. Write ^, >, v or <.")
                yield move


def _rectangle(text: str) -> list[Row]:
    """Split at spaces or tabs. In a grid without any, each number or character is a cell.

    A slash ends a line too, for a command line cannot easily hold a line break.
    """
    lines = text.upper().replace("\N{MINUS SIGN}", "-").replace("/", "\n").strip().splitlines()
    typed = {number: line.strip() for number, line in enumerate(lines, 1) if line.strip()}
    if not typed:
        raise ValueError("it is empty. Type a line of cells for each row, such as: S . # +1")
    spaced = any(len(line.split(maxsplit=1)) > 1 for line in typed.values())
    pattern = re.compile(r"\S+" if spaced else rf"{_NUMBER}|.")
    rows: list[Row] = []
    for number, line in typed.items():
        rows.append(row := Row(number, tuple(pattern.findall(line))))
        if max(len(rows), len(row.cells)) > LONGEST_SIDE:
            raise ValueError(
                f"line {number} takes it past the limit of {LONGEST_SIDE} by {LONGEST_SIDE} cells. "
                "Make it smaller."
            )
        if len(row.cells) != len(rows[0].cells):
            cells = "1 cell" if len(row.cells) == 1 else f"{len(row.cells)} cells"
            spaces = ", with spaces between them" if spaced else ""
            raise ValueError(
                f"it is ragged: line {number} has {cells}, and line 1 has {len(rows[0].cells)}. "
                f"Give each line as many{spaces}."
            )
    return rows


def _cell(row: Row, column: int) -> str:
    cell = _SIGNS.get(row.cells[column], row.cells[column])
    if not is_exit(cell):
        return cell
    if not re.fullmatch(_NUMBER, cell):
        raise ValueError(
            f"{row.place(column)} is the unknown cell {cell[:20]!r}. Write . for floor, # for a "
            "wall, S for a start, or a number for an exit that pays it."
        )
    if abs(float(cell)) > MOST_REWARD:
        raise ValueError(
            f"{row.place(column)} pays beyond the limit of ±{MOST_REWARD:,.0f}. Scale it down."
        )
    return f"{float(cell):+.15g}"
