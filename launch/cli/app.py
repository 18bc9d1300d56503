"""Gathers the commands, and ends the program with a message and a status, never a traceback.

A command imports what is heavy only as it runs, so that `trundle --help` is quick.
"""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

import typer

from trundle.launch.cli import (
    calibration,
    playing,
    reference,
    replaying,
    reports,
    runs,
    sweeps,
    workshop,
)
from trundle.launch.running.signals import Interrupted, Signals
from trundle.robot.errors import TrundleError

GROUPS = (runs, reports, sweeps, replaying, playing, reference, workshop, calibration)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows would redirect it in a code page.
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    app = typer.Typer(
        help="Small robots that learn by trial and error, in simulation and on a serial cable.",
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for group in GROUPS:
        for name, command in group.COMMANDS.items():
            app.command(name)(_leaving_on_a_signal()(command))
    try:
        with Signals():
            app(prog_name="trundle")
    except (TrundleError, Interrupted) as error:
        _leave(error)


@contextmanager
def _leaving_on_a_signal() -> Iterator[None]:
    """For the inside of a command, because typer would take any signal for Ctrl-C."""
    try:
        yield
    except Interrupted as stop:
        _leave(stop)


def _leave(error: TrundleError | Interrupted) -> NoReturn:
    with suppress(OSError):  # After SIGHUP there may be no terminal.
        print(f"trundle: {error}", *getattr(error, "__notes__", []), sep="\n", file=sys.stderr)
    sys.exit(error.exit_status)
