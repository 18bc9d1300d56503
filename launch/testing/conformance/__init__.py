"""One contract, in types and in physics, for any launch file of any rig on any backend.

TestMyRobot = conformance("my_robot.toml")
"""

from importlib import import_module
from pathlib import Path

import pytest

from trundle.launch.config import tables
from trundle.launch.config.launch import BACKENDS, Launch
from trundle.launch.rigs import rig_named
from trundle.launch.testing.bench import placed


def conformance(launch: Launch | str | Path) -> type:
    """Return a class of the tests that apply to this rig and backend, for pytest to collect."""
    if not isinstance(launch, Launch):
        launch = tables.find(launch).resolve()  # Tests may change the working folder.
    wanted = placed(launch, {}, port=None)
    rig = rig_named(str(tables.read(tables.find(wanted.file)).get("rig")).lower())
    tests = {
        name: staticmethod(test)
        for module in ("life_cycle", "link", rig.name)
        for name, test in vars(import_module(f"{__name__}.{module}")).items()
        if name.startswith("test_") and wanted.backend in getattr(test, "backends", BACKENDS)
    }
    return type("Conformance", (), {**tests, "pytestmark": [pytest.mark.trundle(launch)]})
