"""Ends the program with a message and a status, and no traceback."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from trundle.launch.running.signals import Interrupted
from trundle.robot.errors import TrundleError


def leave(error: TrundleError | Interrupted) -> None:
    with suppress(OSError):  # After SIGHUP there may be no terminal.
        print(f"trundle: {error}", *getattr(error, "__notes__", []), sep="\n", file=sys.stderr)
    sys.exit(error.exit_status)


@contextmanager
def leaving_on_a_signal() -> Iterator[None]:
    """For the inside of a command, because typer would take any signal for Ctrl-C."""
    try:
        yield
    except Interrupted as stop:
        leave(stop)
