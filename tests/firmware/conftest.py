"""Builds the firmware once for each robot, and plugs it in."""

import os

import pytest

from tests.firmware.bench import Bench
from tests.firmware.host import Host
from tests.firmware.robots import ROBOTS
from tests.firmware.toolchain import BOARDS, Toolchain, advice
from trundle.drivers.arduino.sketch import write_sketch


@pytest.fixture(scope="session")
def toolchain(tmp_path_factory):
    if reason := advice():
        (pytest.fail if os.environ.get("TRUNDLE_REQUIRE_FIRMWARE") else pytest.skip)(reason)
    return Toolchain(tmp_path_factory.mktemp("toolchain"))


@pytest.fixture(scope="session")
def build(toolchain, tmp_path_factory):
    binaries = {}

    def call(rig, body, settings):
        key = settings.info(body), settings.board
        if key not in binaries:
            sketch = write_sketch(rig, body, settings, tmp_path_factory.mktemp(rig))
            binaries[key] = toolchain.build(sketch.parent, BOARDS[settings.board])
        return binaries[key]

    return call


@pytest.fixture
def bench(toolchain, build):
    """Put a robot's binary on a chip."""
    benches = []

    def call(rig, body, settings, kind=Bench, **options):
        binary = build(rig, body, settings)
        benches.append(kind(toolchain.shim, binary, settings.info(body), **options))
        return benches[-1]

    yield call
    for each in benches:
        each.chip.close()


@pytest.fixture
def flashed(bench):
    """Return the host of a chip that has just been switched on, by its name in `ROBOTS`."""
    return lambda name, **options: Host(bench(*ROBOTS[name][:3], **options))
