"""One contract, in types and in physics, for any launch file of any rig on any backend.

TestMyRobot = conformance("my_robot.toml")
"""

import sys
from importlib import import_module
from pathlib import Path

import pytest

from trundle.launch.config import tables
from trundle.launch.config.launch import BACKENDS, Launch
from trundle.launch.config.rigs import find_rig
from trundle.launch.testing.bench import placed


def conformance(launch: Launch | str | Path) -> type:
    """Return a class of the tests that apply to this rig and backend, for pytest to collect."""
    if not isinstance(launch, Launch):
        launch = tables.find(launch).resolve()  # Tests may change the working folder.
    wanted = placed(launch, {}, port=None)
    path = tables.find(wanted.file)
    _, rig = find_rig(str(tables.read(path).get("rig")), path.parent, ())
    modules = [f"{__name__}.life_cycle", f"{__name__}.link", *filter(None, [rig.conformance])]
    pytest.register_assert_rewrite(*(module for module in modules if module not in sys.modules))
    tests = {
        name: staticmethod(test)
        for module in modules
        for name, test in vars(import_module(module)).items()
        if name.startswith("test_") and wanted.backend in getattr(test, "backends", BACKENDS)
    }
    return type("Conformance", (), {**tests, "pytestmark": [pytest.mark.trundle(launch)]})
