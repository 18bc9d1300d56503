"""Turns a step log into flat tables. It reads the log once, and never holds it."""

import filecmp
import marshal
import os
import tempfile
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import IO, Any

from trundle.launch.storage import run_folder
from trundle.launch.storage.log_reader import read_timed
from trundle.launch.storage.spreadsheet import write_csv
from trundle.robot import InputError

Row = dict[str, Any]

ROWS_HELD = 1000


class Table:
    """Rows wait on the disk, since the header is not known until the last has been seen."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._columns = dict.fromkeys(["time_s", "trial", "step"])
        self._spool, self._batch_bytes = spool, list[int]()
        self._held: list[Row] = []

    def add(self, row: Row) -> None:
        self._columns |= row
        self._held.append(row)
        if len(self._held) == ROWS_HELD:
            self._batch_bytes.append(self._spool.write(marshal.dumps(self._held)))
            self._held.clear()

    def write(self, path: Path) -> None:
        self._spool.seek(0)
        spooled = (marshal.loads(self._spool.read(size)) for size in self._batch_bytes)
        with path.open("w", encoding="utf-8", newline="") as file:
            write_csv(file, self._columns, chain(chain.from_iterable(spooled), self._held))


def write_tables(log: Path, steps_path: Path) -> list[Path]:
    """Write both files or neither. One that is there already must be the same, and is left."""
    targets = [steps_path, steps_path.with_stem(f"{steps_path.stem}-events")]
    if next(read_timed(log), None) is None:
        raise InputError(f"{log} holds no message. Give a run that took at least one step.")
    run_folder.check_writable(steps_path.parent)
    try:
        with tempfile.TemporaryDirectory(dir=steps_path.parent) as folder:
            drafts = [Path(folder, target.name) for target in targets]
            _write_drafts(log, *drafts)
            for draft, target in zip(drafts, targets, strict=True):
                if os.path.lexists(target) and not filecmp.cmp(draft, target, shallow=False):
                    raise InputError(
                        f"{target} exists, and holds something else. Move it, or give --out."
                    )
            for draft, target in zip(drafts, targets, strict=True):
                draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {steps_path}: {error.strerror}. Check the disk.") from None
    return targets


def _write_drafts(log: Path, steps_path: Path, events_path: Path) -> None:
    with (
        tempfile.TemporaryFile(dir=steps_path.parent) as steps_spool,
        tempfile.TemporaryFile(dir=events_path.parent) as events_spool,
    ):
        steps, events = Table(steps_spool), Table(events_spool)
        began_s = next(read_timed(log)).time_s
        for topic, time_s, message in read_timed(log):
            row: Row = {"time_s": round(time_s - began_s, 6)}
            if topic == "step":
                steps.add(_flattened(message.items(), row))
            else:
                events.add(_flattened(message.items(), row | {"topic": topic}))
        steps.write(steps_path)
        events.write(events_path)


def _flattened(members: Iterable[tuple[object, Any]], row: Row, prefix: str = "") -> Row:
    """Add a column to the row for each number, such as reading.ranges_m.0."""
    for key, value in members:
        name = f"{prefix}{key}"
        if isinstance(value, dict):
            _flattened(value.items(), row, f"{name}.")
        elif isinstance(value, list):
            _flattened(enumerate(value), row, f"{name}.")
        else:
            row[name] = int(value) if isinstance(value, bool) else value
    return row
