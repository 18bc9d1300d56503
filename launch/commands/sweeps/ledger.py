"""A sweep's folder. Each run is written down as it ends, so a killed sweep can go on."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from trundle.launch.commands.sweeps.order import Row
from trundle.launch.storage.files import write_atomically
from trundle.robot.errors import InputError

OPTIONS, LEDGER = "sweep.json", "ledger.jsonl"
RUNS, RANKING, PLOT = "runs.csv", "ranking.csv", "sweep.png"

Key = tuple[str, int]  # An order's digest, and a seed.


class Options(BaseModel):
    """What a sweep was asked for, which `--resume` need not be told again."""

    launch: str = ""
    backend: str = ""
    port: str | None = None
    controller: str | None = None
    settings: dict[str, Any] = {}
    vary: dict[str, list[Any]] = {}
    seeds: int | None = None
    seed: int | None = None
    steps: int | None = None
    trials: int | None = None


def save_options(folder: Path, options: Options) -> None:
    write_atomically(folder / OPTIONS, json.dumps(options.model_dump(), indent=2).encode())


def load_options(folder: Path) -> Options:
    try:
        return Options.model_validate(json.loads((folder / OPTIONS).read_bytes()))
    except (OSError, ValueError):
        raise InputError(
            f"{folder} has no readable {OPTIONS}. Give --resume the folder that sweep printed."
        ) from None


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
