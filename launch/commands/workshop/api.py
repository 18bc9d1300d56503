"""Open a robot, or bring one up. The command line is a thin layer over these."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from trundle.drivers.transport import PortInfo, list_ports
from trundle.launch.commands.reporting import reporting
from trundle.launch.commands.workshop.bring_up import examine
from trundle.launch.commands.workshop.emulate import serve
from trundle.launch.commands.workshop.examination import Ask
from trundle.launch.commands.workshop.findings import Finding
from trundle.launch.commands.workshop.firmware import sketch_for
from trundle.launch.commands.workshop.probe import identify
from trundle.launch.commands.workshop.teleop import Keys, by_hand
from trundle.launch.config.arguments import as_launch, as_path, check_counts
from trundle.launch.config.config import Config, configure
from trundle.launch.config.launch import EMULATOR, Launch
from trundle.launch.running.compiling import announcing_compilation
from trundle.launch.running.opened import opened
from trundle.launch.running.operator import Operator
from trundle.launch.running.perform import perform
from trundle.launch.running.result import Result
from trundle.robot import Robot


@contextmanager
def open_robot(launch: Launch | str | Path, *, seed: int = 0) -> Iterator[Robot[Any]]:
    """Give the launch's robot, disarmed. Its motors stop on the way out, and on any stop signal."""
    with opened(configure(as_launch(launch)), seed) as connection:
        yield connection.robot


def ports() -> list[PortInfo]:
    """Return this machine's serial ports with their USB identities. None is opened."""
    return list_ports()


def probe(port: str, launches: Sequence[str | Path], *, operator: Operator | None = None) -> str:
    """Return the first of `launches`, all for one driver, whose handshake `port` passes.

    No motor is armed.
    """
    return identify(port, launches, (operator or Operator()).say)


def check(
    launch: Launch,
    *,
    seed: int | None = None,
    operator: Operator | None = None,
    ask: Ask | None = None,
    show: Callable[[Finding], None] = lambda finding: None,
) -> list[Finding]:
    """Test the link, the sensors and, if the operator confirms, the motors and encoders.

    `ask` puts a yes-or-no question to a person beside a real robot. Without it, what only a
    person can tell is left open. `show` gets each finding as it is made.
    """
    check_counts(seed=(seed, 0))
    config, operator = configure(as_launch(launch)), operator or Operator()
    with announcing_compilation(operator.say):
        return examine(config, int(seed or 0), operator, ask, show)


def teleop(
    launch: Launch | str | Path,
    keys: Keys,
    *,
    seed: int | None = None,
    out: str | Path | None = "runs",
    operator: Operator | None = None,
) -> Result:
    """Take one decision for each key that `keys()` returns, until it returns "q"."""
    operator = operator or Operator()
    check_counts(seed=(seed, 0))
    job = by_hand(configure(as_launch(launch)), int(seed or 0), keys, operator, as_path(out))
    with reporting(operator) as results:
        perform(job, results.append)
    return results[-1]


def emulate(
    launch: Launch | str | Path,
    on_ready: Callable[[str], None],
    *,
    tcp_port: int | None = None,
    faults: Sequence[str] = (),
    duration_s: float = math.inf,
    seed: int | None = None,
    operator: Operator | None = None,
) -> None:
    """Serve the launch's robot on a pty, or on a loopback socket, and give `on_ready` its address.

    Each fault is NAME[=VALUE][@SECONDS]. It returns after `duration_s`, or at an `unplug`.
    """
    check_counts(seed=(seed, 0))
    config, say = _for_serial(launch), (operator or Operator()).say
    with announcing_compilation(say):
        serve(config, int(seed or 0), tcp_port, faults, duration_s, on_ready, say)


def firmware(launch: Launch | str | Path, folder: str | Path | None = None) -> Path:
    """Write the launch's Arduino sketch, by default to a folder of its name. Return the `.ino`."""
    return sketch_for(_for_serial(launch), as_path(folder))


def _for_serial(launch: Launch | str | Path) -> Config:
    return configure(replace(as_launch(launch), backend="serial", port=EMULATOR))
