"""The ids of our environments. Registering them imports no rig."""

from typing import Any

import gymnasium

from trundle.launch.config import tables
from trundle.launch.config.launch import EMULATOR


def register_shipped() -> None:
    files = {name: tables.read(path) for name, path in tables.shipped().items()}
    robots = {table["rig"] for table in files.values() if "serial" in table}
    for launch, table in files.items():
        _register(launch, launch=launch)
        if table["rig"] in robots:
            for backend in ("bullet", "mock"):
                _register(f"{launch}-{backend}", launch=launch, backend=backend)
        if "serial" in table:
            _register(f"{launch}-{EMULATOR}", launch=launch, port=EMULATOR)
            _register(f"{launch}-serial", launch=launch, backend="serial")


def _register(name: str, **arguments: Any) -> None:
    gymnasium.register(
        f"trundle/{name}-v0",
        "trundle.launch.gym.env:RigEnv",
        vector_entry_point="trundle.launch.gym.vector:vector_env",
        nondeterministic=arguments.get("backend") == "serial",
        # The environment keeps its own order and time limit. Wrappers would double a step's cost.
        order_enforce=False,
        disable_env_checker=True,
        kwargs=arguments,
    )
