"""Turns a step log into flat tables. It reads the log several times, and never holds it."""

import filecmp
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from trundle.launch.storage import run_folder
from trundle.launch.storage.log_reader import read_timed
from trundle.launch.storage.spreadsheet import write_csv
from trundle.robot import InputError

Row = dict[str, Any]


def write_tables(log: Path, steps_path: Path) -> list[Path]:
    """Write both files or neither. One that is there already must be the same, and is left."""
    targets = {steps_path: True, steps_path.with_stem(f"{steps_path.stem}-events"): False}
    if next(read_timed(log), None) is None:
        raise InputError(f"{log} holds no message. Give a run that took at least one step.")
    run_folder.check_writable(steps_path.parent)
    try:
        with tempfile.TemporaryDirectory(dir=steps_path.parent) as folder:
            for target, decisions in targets.items():
                _write_draft(log, decisions, Path(folder, target.name), target)
            for target in targets:
                Path(folder, target.name).replace(target)
    except OSError as error:
        raise InputError(f"cannot write {steps_path}: {error.strerror}. Check the disk.") from None
    return list(targets)


def _write_draft(log: Path, decisions: bool, draft: Path, target: Path) -> None:
    columns = dict.fromkeys(["time_s", "trial", "step"])
    for row in _rows(log, decisions):
        columns |= row
    with draft.open("w", encoding="utf-8", newline="") as file:
        write_csv(file, columns, _rows(log, decisions))
    if os.path.lexists(target) and not filecmp.cmp(draft, target, shallow=False):
        raise InputError(f"{target} exists, and holds something else. Move it, or give --out.")


def _rows(log: Path, decisions: bool) -> Iterator[Row]:
    began_s = None
    for topic, time_s, message in read_timed(log):
        began_s = time_s if began_s is None else began_s
        if (topic == "step") == decisions:
            labels = {"time_s": round(time_s - began_s, 6)} | (
                {} if decisions else {"topic": topic}
            )
            yield labels | dict(_flat("", message))


def _flat(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Give each number its own column, such as reading.ranges_m.0."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flat(f"{name}.{key}" if name else str(key), item)
    else:
        yield name, int(value) if isinstance(value, bool) else value
