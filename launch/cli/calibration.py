"""The command that fits the simulator to a robot."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option, echo

from trundle import launch as api
from trundle.launch.cli.options import File, Json, Out, Port, Set, Yes
from trundle.launch.config.launch import Launch
from trundle.launch.config.tables import assignments
from trundle.robot.errors import InputError


def calibrate(
    launch: File,
    port: Port = None,
    log: Annotated[
        str | None,
        Option(metavar="RUN", help="Fit this run folder or step log. Nothing moves."),
    ] = None,
    to: Annotated[
        str | None,
        Option(metavar="FILE", help="The new launch file.  [default: LAUNCH-calibrated.toml]"),
    ] = None,
    seed: Annotated[int, Option(metavar="S", help="Of the routine, and of an emulator.")] = 0,
    settings: Set = None,
    out: Out = Path("runs"),
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Drive a short routine, fit the simulator to it, and write a new launch file."""
    from trundle.launch.cli.key_terminal import key_terminal

    wanted = Launch(launch, port=port, settings=assignments(settings))
    with key_terminal(yes) as terminal:
        result = api.calibrate(wanted, log=log, to=to, seed=seed, out=out, operator=terminal)
    echo(json.dumps(result.summary()) if as_json else result)
    if result.failure:
        raise InputError(result.failure)


COMMANDS = {"calibrate": calibrate}
