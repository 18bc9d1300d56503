"""A checkpoint: all that changes during training, so that it can go on exactly."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trundle.launch.storage import run_folder
from trundle.launch.storage.files import Arrays, fill, pack, unpack, write_atomically
from trundle.launch.storage.migration import ADDED_ARRAYS
from trundle.launch.storage.version import NewerFormat
from trundle.robot.arrays import Role, arrays_in
from trundle.robot.errors import InputError

LATEST, PREVIOUS = "checkpoint.safetensors", "checkpoint.previous.safetensors"

Generators = Mapping[str, np.random.Generator]


@dataclass(frozen=True)
class Checkpoint:
    arrays: Arrays
    about: dict[str, Any]
    source: str = "the checkpoint"

    def save(self, folder: Path) -> None:
        write_atomically(folder / LATEST, self.packed(), keep_old_as=folder / PREVIOUS)

    def packed(self) -> bytes:
        return pack("checkpoint", self.arrays, self.about)

    def restore(self, owners: Mapping[str, object], generators: Generators) -> None:
        saved = {name: array for name, array in self.arrays.items() if name.split(".")[0] in owners}
        targets = {}
        for name, array, role in _named_arrays(owners):
            if name in saved:
                targets[name] = array[: len(saved[name])] if role is Role.LOG else array
            elif name.split(".")[1] not in ADDED_ARRAYS:
                targets[name] = array  # `fill` refuses it.
        fill(targets, saved, self.source)
        for name, generator in generators.items():
            generator.bit_generator.state = self.about["generators"][name]


def capture(owners: Mapping[str, object], generators: Generators, **about: Any) -> Checkpoint:
    """Copy the state, so that it can be written while training goes on."""
    arrays = {
        name: (_filled_rows(array) if role is Role.LOG else array).copy()
        for name, array, role in _named_arrays(owners)
    }
    states = {name: generator.bit_generator.state for name, generator in generators.items()}
    return Checkpoint(arrays, {**about, "generators": states})


def load_checkpoint(folder: Path, say: Callable[[str], None]) -> Checkpoint:
    """Read a run's latest checkpoint, or the one before it if that is damaged."""
    run_folder.check_readable(folder)
    try:
        return read_checkpoint(folder / LATEST)
    except NewerFormat:
        raise
    except InputError as error:
        if not os.path.exists(folder / PREVIOUS):
            raise InputError(f"{error} --resume takes a run folder that train wrote.") from None
        checkpoint = read_checkpoint(folder / PREVIOUS)
        say(f"{LATEST} is missing or damaged. Going on from {checkpoint.source}.")
        return checkpoint


def read_checkpoint(path: Path) -> Checkpoint:
    return Checkpoint(*unpack("checkpoint", path), source=str(path))


def _named_arrays(owners: Mapping[str, object]) -> Iterator[tuple[str, NDArray[Any], Role]]:
    """Name each array owner.field. Later ones of the same name are numbered from 1."""
    seen = Counter[str]()
    for owner, thing in owners.items():
        for field, array, role in arrays_in(thing):
            name = f"{owner}.{field}"
            yield f"{name}.{seen[name]}" if seen[name] else name, array, role
            seen[name] += 1


def _filled_rows(log: NDArray[Any]) -> NDArray[Any]:
    filled = np.flatnonzero(log.any(axis=1))
    return log[: filled[-1] + 1 if len(filled) else 0]
