"""Fixtures for tests of robots. Every pytest run loads this, so the rest of Trundle is imported
only inside them."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pytest

if TYPE_CHECKING:
    from trundle.drivers.emulation.injector import Injector
    from trundle.launch import Launch
    from trundle.launch.testing.bench import Bench, Served
    from trundle.robot import Robot, SimulatedClock

MARKER = "trundle(launch, settings={}, seed=0)"


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("trundle").addoption
    add("--trundle-launch", metavar="LAUNCH", help="The launch file of tests that name none.")
    add("--trundle-port", metavar="PORT", help="Test a real robot in place of its emulator.")
    add("--trundle-allow-motion", action="store_true", help="Let that robot move.")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"{MARKER}: the robot of the trundle_* fixtures.")
    if config.getoption("trundle_port") and config.getoption("numprocesses", None):
        raise pytest.UsageError("a real robot takes one test at a time. Drop -n, or give -n 0.")


class _Marked(NamedTuple):
    """The arguments of the `trundle` marker."""

    launch: Launch | str | Path | None = None
    settings: dict[str, Any] | None = None
    seed: int = 0


def _marked(request: pytest.FixtureRequest) -> _Marked:
    marker = request.node.get_closest_marker("trundle")
    try:
        bound = signature(_Marked).bind(*marker.args, **marker.kwargs) if marker else None
    except TypeError as error:
        message = f"the trundle marker: {error}. Write it as {MARKER}."
        raise pytest.fail.Exception(message, pytrace=False) from None
    return _Marked(**bound.arguments) if bound else _Marked()


@pytest.fixture
def trundle_launch(request: pytest.FixtureRequest) -> Launch | str | Path:
    """The launch under test: the `trundle` marker's, or else `--trundle-launch`."""
    launch: Launch | str | Path | None
    launch = _marked(request).launch or request.config.getoption("trundle_launch")
    if not launch:
        pytest.fail(
            'no launch file is named. Add @pytest.mark.trundle("NAME"), or --trundle-launch NAME.',
            pytrace=False,
        )
    if isinstance(launch, str | Path):  # The test may have changed the working folder.
        path = request.config.invocation_params.dir / launch
        return path if path.is_file() else launch
    return launch


@pytest.fixture
def trundle_clock() -> SimulatedClock:
    """The simulated clock of every mock, simulated and emulated robot in this test."""
    from trundle.robot import SimulatedClock

    return SimulatedClock()


@pytest.fixture
def trundle_open(
    request: pytest.FixtureRequest, trundle_clock: SimulatedClock
) -> Iterator[Callable[..., Bench]]:
    """`trundle_open(launch, settings={}, seed=0)` gives a bench that closes with the test."""
    from trundle.launch.testing.bench import open_bench, placed

    option = request.config.getoption
    marked = _marked(request)

    with ExitStack() as benches:

        def call(
            launch: Launch | str | Path,
            settings: dict[str, Any] | None = None,
            seed: int = marked.seed,
        ) -> Bench:
            overrides = (marked.settings or {}) | (settings or {})
            wanted = placed(launch, overrides, option("trundle_port"))
            if wanted.on_hardware and not option("trundle_allow_motion"):
                pytest.skip(f"the robot on {wanted.port} may move: add --trundle-allow-motion")
            if wanted.on_hardware and "trundle_clock" in signature(request.function).parameters:
                pytest.skip("needs the emulator: a real robot keeps real time")
            return benches.enter_context(open_bench(wanted, seed, trundle_clock))

        yield call


@pytest.fixture
def trundle_bench(trundle_open: Callable[..., Bench], trundle_launch: Launch | str | Path) -> Bench:
    """The robot under test, with its settings and whatever stands behind it."""
    return trundle_open(trundle_launch)


@pytest.fixture
def trundle_robot(trundle_bench: Bench) -> Robot[Any]:
    """The robot under test, disarmed: behind its emulator, or real with `--trundle-port`."""
    robot: Robot[Any] = trundle_bench.robot
    return robot


@pytest.fixture
def trundle_faults(trundle_bench: Bench) -> Injector:
    """Gives `trundle_robot` faults. Skips the test on a real robot."""
    return trundle_bench.faults


@pytest.fixture
def trundle_mock(
    trundle_open: Callable[..., Bench], trundle_launch: Launch | str | Path
) -> Robot[Any]:
    """The launch's scripted mock, disarmed."""
    from trundle.launch.config.launch import Launch

    launch = trundle_launch if isinstance(trundle_launch, Launch) else Launch(trundle_launch)
    mock: Robot[Any] = trundle_open(replace(launch, backend="mock", port=None)).robot
    return mock


@pytest.fixture
def trundle_serve() -> Iterator[Callable[..., Served]]:
    """`trundle_serve(launch, settings={}, seed=0)` puts an emulator on a pty, in real time."""
    from trundle.launch.config.launch import EMULATOR, Launch
    from trundle.launch.testing.bench import serve

    if sys.platform == "win32":
        pytest.skip("Windows has no pty")
    with ExitStack() as cleanup:

        def call(file: str | Path, settings: dict[str, Any] | None = None, seed: int = 0) -> Served:
            return serve(Launch(file, port=EMULATOR, settings=settings or {}), seed, cleanup)

        yield call
