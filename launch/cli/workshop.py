"""The commands that bring a robot up."""

import math
from pathlib import Path
from typing import Annotated

from typer import Option, echo

from trundle import launch as api
from trundle.launch.cli.options import Backend, File, Gui, Out, Port, Realtime, Set, Yes
from trundle.launch.config.launch import EMULATOR, Launch
from trundle.launch.config.tables import assignments
from trundle.launch.running.operator import Operator
from trundle.robot.errors import InputError, RobotFault

Seed = Annotated[int, Option(metavar="S", help="Of a simulated world and its faults.")]


def ports(
    probe: Annotated[
        str | None, Option(metavar="PORT", help="Try --launch's handshake on this port.")
    ] = None,
    launches: Annotated[
        list[str] | None,
        Option("--launch", metavar="LAUNCH", help="What to probe for. Repeatable for one driver."),
    ] = None,
) -> None:
    """List the serial ports and their USB identities, without opening any."""
    if probe is not None:
        launch = api.probe(probe, launches or ())
        echo(f"{probe} answers as {launch}. Next: trundle check {launch} --port {probe}")
        return
    if launches:
        raise InputError("--launch says what to probe for. Add --probe PORT, or drop it.")
    found = api.ports()
    for device, description, usb_identity in found:
        echo(f"{device:<24} {usb_identity or 'not USB':<32} {description}")
    if not found:
        echo("No serial port is here. Plug the robot in, with a cable that carries data.", err=True)


def check(
    launch: File, port: Port = None, seed: Seed = 0, settings: Set = None, yes: Yes = False
) -> None:
    """Test the link, each sensor and, once you confirm, each motor and encoder."""
    from trundle.launch.cli.key_terminal import key_terminal

    wanted = Launch(launch, port=port, settings=assignments(settings))
    with key_terminal(yes) as terminal:
        ask = terminal.asks if terminal.at_terminal and not yes else None
        operator = terminal if terminal.at_terminal else Operator(yes)  # A pipe may never answer.
        findings = api.check(wanted, seed=seed, operator=operator, ask=ask, show=echo)
    if failed := [finding.subject for finding in findings if finding.ok is False]:
        raise RobotFault(f"failed: {', '.join(failed)}. Mend as shown above, and check again.")


def teleop(
    launch: File,
    backend: Backend = "",
    port: Port = None,
    seed: Seed = 0,
    settings: Set = None,
    out: Out = Path("runs"),
    realtime: Realtime = False,
    gui: Gui = False,
    yes: Yes = False,
) -> None:
    """Drive by keyboard, one move for each key, and log the steps."""
    from trundle.launch.cli.key_terminal import key_terminal

    wanted = Launch(
        launch, backend, port, settings=assignments(settings), realtime=realtime, gui=gui
    )
    with key_terminal(yes) as terminal:
        api.teleop(wanted, terminal.key, seed=seed, out=out, operator=terminal)


def emulate(
    launch: File,
    tcp: Annotated[
        int | None,
        Option(metavar="N", help="Listen on this loopback port in place of a pty; 0 for any."),
    ] = None,
    faults: Annotated[
        list[str] | None,
        Option(
            "--fault",
            metavar="NAME[=VALUE][@SECONDS]",
            help="drop=SHARE, corrupt=SHARE, delay=SECONDS, unplug, reboot, stall, dead_sonar=N "
            "or clear. Repeatable.",
        ),
    ] = None,
    seconds: Annotated[
        float, Option(metavar="T", show_default=False, help="End after this long.")
    ] = math.inf,
    seed: Seed = 0,
    settings: Set = None,
    gui: Gui = False,
) -> None:
    """Serve a virtual robot with physics, for any program. Prints its address first."""
    wanted = Launch(launch, port=EMULATOR, settings=assignments(settings), gui=gui)
    api.emulate(wanted, echo, tcp_port=tcp, faults=faults or (), duration_s=seconds, seed=seed)


def firmware(
    launch: File,
    out: Annotated[
        Path | None,
        Option(
            metavar="DIR", readable=False, help="The sketch's folder.  [default: LAUNCH's name]"
        ),
    ] = None,
    settings: Set = None,
) -> None:
    """Write the Arduino sketch for a launch file, and print its path."""
    sketch = api.firmware(Launch(launch, settings=assignments(settings)), out)
    echo(sketch)
    echo("Check pins.h beside it, then upload it with the Arduino IDE or arduino-cli.", err=True)


COMMANDS = {
    "ports": ports,
    "check": check,
    "teleop": teleop,
    "emulate": emulate,
    "firmware": firmware,
}
