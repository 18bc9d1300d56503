"""Writes that survive a kill, and safetensors files that notice damage."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from trundle.launch.storage.version import check_version, stamp
from trundle.robot.errors import InputError

Arrays = dict[str, NDArray[Any]]


def write_atomically(path: Path, data: bytes, keep_old_as: Path | None = None) -> None:
    """Write beside `path`, sync, then rename, so that `path` is never half written."""
    draft = path.with_name(f"{path.name}.part")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if keep_old_as and path.exists():
            path.replace(keep_old_as)
        draft.replace(path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise InputError(  # Windows cannot replace a file that a spreadsheet has open.
            f"cannot write {path}: {error.strerror}. "
            "Check the disk, and close any program that has the file open."
        ) from None


def pack(kind: str, arrays: Arrays, about: Mapping[str, Any]) -> bytes:
    # safetensors would save a transposed view in the wrong order.
    arrays = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    header = {**stamp(kind), **about}
    header["checksum"] = _checksum(arrays, header)
    # One key, because safetensors writes several in a different order each time.
    return save(arrays, {"trundle": json.dumps(header)})


def unpack(kind: str, path: Path) -> tuple[Arrays, dict[str, Any]]:
    """Return the arrays and the header of a file that `pack` wrote."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        raise InputError(f"there is no readable {kind} file at {path}. Check the path.")
    try:
        with safe_open(path, "numpy") as file:
            header = json.loads((file.metadata() or {})["trundle"])
            check_version(path, header)
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        intact = header.pop("checksum") == _checksum(arrays, header)
    except (SafetensorError, KeyError, ValueError, TypeError, AttributeError, RecursionError):
        raise InputError(
            f"{path} is empty, cut short, damaged, or not a Trundle {kind}. "
            "Copy it again, or train a new one."
        ) from None
    if not intact:
        raise InputError(f"{path} is damaged: its checksum fails. Copy it again, or retrain.")
    if header["kind"] != kind:
        raise InputError(f"{path} is a {header['kind']}. Give {kind}.safetensors instead.")
    return arrays, header


def fill(targets: Arrays, saved: Arrays, source: object) -> None:
    """Copy saved arrays into live ones, or refuse before any is touched."""
    for name in sorted(targets.keys() | saved.keys()):
        needed, found = _shape(targets.get(name)), _shape(saved.get(name))
        if needed != found:
            raise InputError(
                f"{source} holds {found} as '{name}', where these settings need {needed}. "
                "Use the settings that it was trained with."
            )
    for name, target in targets.items():
        target[...] = saved[name]


def _shape(array: NDArray[Any] | None) -> str:
    return "nothing" if array is None else f"{array.dtype}{list(array.shape)}"


def _checksum(arrays: Arrays, header: Mapping[str, Any]) -> str:
    shapes = {name: _shape(array) for name, array in arrays.items()}
    digest = hashlib.sha256(json.dumps([header, shapes], sort_keys=True).encode())
    for name in sorted(arrays):
        digest.update(arrays[name].data)
    return digest.hexdigest()
