"""Each run is written down as it ends, so a killed sweep can go on."""

import json
from contextlib import suppress
from pathlib import Path

from trundle.launch.commands.sweeps.order import Row
from trundle.robot.errors import InputError

LEDGER = "ledger.jsonl"

Key = tuple[str, int]  # An order's digest, and a seed.


def note(folder: Path, key: Key, row: Row) -> None:
    try:
        with (folder / LEDGER).open("a", encoding="utf-8") as file:
            file.write("\n" + json.dumps([*key, row]))  # A line cut short spoils no later one.
    except OSError as error:
        raise InputError(
            f"cannot write in {folder}: {error.strerror}. Check the disk, then add --resume."
        ) from None


def finished(folder: Path) -> dict[Key, Row]:
    """Return the runs that need not be done again."""
    rows = {}
    with suppress(FileNotFoundError), (folder / LEDGER).open("rb") as file:
        for line in file:
            with suppress(ValueError, TypeError):
                digest, seed, row = json.loads(line)
                if "error" not in row:
                    rows[digest, seed] = row
    return rows
