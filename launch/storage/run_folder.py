"""The folder that one run writes. It is new each time, so nothing is ever overwritten."""

import io
import json
import os
import time
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w

from trundle.launch.storage.files import write_atomically
from trundle.launch.storage.version import check_version, stamp
from trundle.robot.arrays import Floats
from trundle.robot.errors import InputError
from trundle.robot.folders import try_writing_in

LAUNCH, POLICY, TRIALS, CURVE = "launch.toml", "policy.safetensors", "trials.csv", "curve.png"
STEPS, SCORING_STEPS = "steps.mcap", "scoring.mcap"
RESULT, FORMAT = "result.json", "format.json"
# Copies of what the run began with, from --from or --policy, and from --resume.
START_POLICY, START_CHECKPOINT = "start-policy.safetensors", "start-checkpoint.safetensors"


def check_writable(out: Path) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
        try_writing_in(out)
    except OSError as error:
        raise InputError(
            f"cannot write in {out}: {error.strerror}. Give --out a folder that you can write in."
        ) from None


def check_readable(folder: Path) -> None:
    """Refuse the folder of a newer Trundle, before any of its settings is taken for a mistake."""
    path = folder / FORMAT
    if not os.path.isfile(path):  # The first folders had none.
        return
    try:
        header = dict(json.loads(path.read_text(encoding="utf-8-sig")))
    except (OSError, ValueError, TypeError, RecursionError):
        raise InputError(f"{path} is unreadable or damaged. Copy it again.") from None
    check_version(folder, header)


def create(out: Path, name: str, launch: Mapping[str, Any]) -> Path:
    """Make the folder, and put the effective launch file in it."""
    folder = new_folder(out, name)
    _write_json(folder / FORMAT, stamp("run folder"))
    write_atomically(folder / LAUNCH, tomli_w.dumps(launch, multiline_strings=True).encode())
    return folder


def new_folder(out: Path, name: str) -> Path:
    """Make an empty folder, named for the launch and the time."""
    stem = f"{name[:100]}-{time.strftime('%Y%m%d-%H%M%S')}"
    for number in count(1):
        folder = out / (stem if number == 1 else f"{stem}-{number}")
        try:
            folder.mkdir()  # Atomic: of two runs that start together, only one gets this name.
            break
        except FileExistsError:
            continue
    return folder


def write_trials(folder: Path, columns: Mapping[str, Floats]) -> None:
    text = io.BytesIO()
    rows = np.column_stack(list(columns.values()))
    np.savetxt(text, rows, fmt="%.15g", delimiter=",", header=",".join(columns), comments="")
    write_atomically(folder / TRIALS, text.getvalue())


def write_result(folder: Path, summary: Mapping[str, Any]) -> None:
    _write_json(folder / RESULT, summary)


def _write_json(path: Path, value: Mapping[str, Any]) -> None:
    write_atomically(path, (json.dumps(value, indent=2) + "\n").encode())
