"""What a sweep is asked for. Its folder keeps that, so `--resume` need not be told again."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from trundle.launch.commands.sweeps.grid import Grid, combinations
from trundle.launch.config import tables
from trundle.launch.config.arguments import as_launch, check_counts
from trundle.launch.config.backslashes import checked_path
from trundle.launch.config.launch import Launch
from trundle.launch.config.plugins import name_of
from trundle.launch.config.trust import check_trusted, code_named_in
from trundle.launch.storage.files import write_atomically
from trundle.robot.errors import InputError

FILE = "sweep.json"
SEEDS = 10
COUNTS = ("seeds", "seed", "steps", "trials")


class _Saved(BaseModel):
    launch: str = ""
    backend: str = ""
    port: str | None = None
    controller: str | None = None
    settings: dict[str, Any] = {}
    vary: Grid = {}
    seeds: int | None = None
    seed: int | None = None
    steps: int | None = None
    trials: int | None = None


@dataclass(frozen=True)
class Request:
    launch: Launch
    grid: Grid
    seeds: int | None
    seed: int | None
    steps: int | None
    trials: int | None
    folder: Path | None = None  # Of the sweep that this one goes on with.

    def __post_init__(self) -> None:
        if self.launch.on_hardware:
            raise InputError(
                f"{self.launch.port} is a real port, and a sweep would drive that robot "
                "unattended. Drop --port, or give --port emulator."
            )
        check_counts(
            seeds=(self.seeds, 1),
            seed=(self.seed, 0),
            steps=(self.steps, 1),
            trials=(self.trials, 1),
        )

    def each_seed(self) -> range:
        first = self.seed or 0
        return range(first, first + (self.seeds or SEEDS))

    def resuming(self, where: str | Path, trust: bool) -> "Request":
        """Take what was left out from a sweep's folder."""
        folder, launch = checked_path(where), self.launch
        saved = _load(folder)
        if saved.launch != self._name():
            raise InputError(
                f"{folder} is a sweep of {saved.launch}. Name that launch, or drop --resume."
            )
        if launch.backend == "fast":
            launch = replace(launch, backend=saved.backend, port=saved.port)
        launch = replace(
            launch,
            controller=launch.controller or saved.controller,
            settings={**saved.settings, **launch.settings},
        )
        left_out = {name: getattr(saved, name) for name in COUNTS if getattr(self, name) is None}
        whole = replace(
            self, launch=launch, grid=self.grid or saved.vary, folder=folder, **left_out
        )
        if not trust:
            check_trusted(folder, sorted(whole._code_named() - self._code_named()))
        return whole

    def save(self, folder: Path) -> None:
        options = {name: getattr(self, name) for name in COUNTS} | {
            "launch": self._name(),
            "backend": self.launch.backend,
            "port": self.launch.port,
            "controller": self.launch.controller,
            "settings": dict(self.launch.settings),
            "vary": self.grid,
        }
        saved = _Saved(**_plain(options)).model_dump()
        write_atomically(folder / FILE, json.dumps(saved, indent=2).encode())

    def _name(self) -> str:
        path, _ = tables.load(self.launch.file)
        return path.stem

    def _code_named(self) -> set[str]:
        """Layer the settings as each run will, so that none hides what another names."""
        _, written = tables.load(self.launch.file)
        fixed = tables.nested(_plain(dict(self.launch.settings)))
        named = set(code_named_in({"controller": _plain(self.launch.controller)}))
        for varied in combinations(self.grid):
            overrides = tables.merged(fixed, tables.nested(varied))
            named.update(code_named_in(tables.merged(written, overrides)))
        return named


def requested(
    launch: Launch | str | Path, vary: Mapping[str, Sequence[Any]], **counts: int | None
) -> Request:
    grid = {_full(key): _plain(values) for key, values in vary.items()}
    return Request(as_launch(launch), grid, folder=None, **counts)


def _load(folder: Path) -> _Saved:
    try:
        return _Saved.model_validate(json.loads((folder / FILE).read_bytes()))
    except (OSError, ValueError):
        raise InputError(
            f"{folder} has no readable {FILE}. Give --resume the folder that sweep printed."
        ) from None


def _full(key: str) -> str:
    return "controller.name" if key.lower() == "controller" else key.lower()


def _plain(values: Any) -> Any:
    """Turn numpy's arrays, ranges and classes into what a launch file could hold."""

    def plain(value: Any) -> Any:
        if isinstance(value, type):
            return name_of(value)
        return value.tolist() if hasattr(value, "tolist") else list(value)

    return to_jsonable_python(values, fallback=plain)
