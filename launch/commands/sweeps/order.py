"""All that a worker needs for a run, so that it needs none of our files."""

import hashlib
import sys
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomli_w

from trundle.launch.commands.runs.api import train
from trundle.launch.config.config import Config
from trundle.launch.config.launch import Launch
from trundle.launch.config.plugins import name_of
from trundle.launch.wiring.agent import build_agent
from trundle.launch.wiring.streams import streams
from trundle.robot.errors import TrundleError

Row = dict[str, Any]  # A run's entry in `--json`, or its seed and its "error".
Files = tuple[tuple[str, bytes], ...]


@dataclass(frozen=True)
class Order:
    launch_text: str
    modules: Files  # The user's own, by module name.
    controller: type | None  # A class that was given as such. It travels by cloudpickle.
    backend: str
    port: str | None
    steps: int | None
    trials: int | None

    @cached_property
    def digest(self) -> str:
        """Two orders with one digest give the same numbers."""
        named = name_of(self.controller) if self.controller else None
        facts = self.launch_text, self.modules, named, self.backend, self.steps, self.trials
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:20]

    def carry_out(self, seed: int) -> Row:
        """Train and score. A run that fails costs the sweep only its own row."""
        with TemporaryDirectory() as folder:
            path = Path(folder, "launch.toml")
            path.write_text(self.launch_text, encoding="utf-8")
            launch = Launch(path, self.backend, self.port, self.controller)
            try:
                _install(self.modules)
                result = train(launch, steps=self.steps, trials=self.trials, seed=seed, out=None)
            except (Exception, SystemExit) as error:
                kind = "" if isinstance(error, TrundleError) else f"{type(error).__name__}: "
                return {"seed": seed, "error": kind + str(error).removeprefix(f"{path}: ")}
        return result.summary()


def order_for(config: Config, steps: int | None, trials: int | None) -> Order:
    launch = config.launch
    controller = launch.controller if isinstance(launch.controller, type) else None
    text = tomli_w.dumps(config.as_table(), multiline_strings=True)
    modules: Files = ()
    if ":" in text:  # It names a module:Class.
        build_agent(config, streams(0, learning=True).controller)  # Loads the last of them.
        modules = _own_modules(config.path.parent)
    return Order(text, modules, controller, launch.backend, launch.port, steps, trials)


def _own_modules(beside: Path) -> Files:
    """Return the loaded modules that came from beside the launch file or the working folder."""
    files = {}
    folders = {beside.resolve(), Path.cwd()}
    for name, module in sorted(sys.modules.items()):
        path = Path(getattr(module, "__file__", None) or "")
        place = name.replace(".", "/") + ("/__init__.py" if path.stem == "__init__" else ".py")
        if any(path == folder / place for folder in folders):
            files[place] = path.read_bytes()
    return tuple(files.items())


def _install(modules: Files) -> None:
    """Make these the versions that get imported: a cluster's worker outlives a user's edits."""
    if not modules:
        return
    folder = _unpacked(modules).name
    if sys.path[0] != folder:
        sys.path.insert(0, folder)
        packages = {Path(place).parts[0].removesuffix(".py") for place, _ in modules}
        for name in [name for name in sys.modules if name.split(".")[0] in packages]:
            del sys.modules[name]


@cache
def _unpacked(modules: Files) -> TemporaryDirectory[str]:
    folder = TemporaryDirectory(prefix="trundle-")
    for place, source in modules:
        path = Path(folder.name, place)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(source)
    return folder
