"""The errors that Trundle raises on purpose. Each message names the cause and the remedy."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches


class TrundleError(Exception):
    """Something that a user can put right. The command line prints it without a traceback."""

    exit_status = 2


class InputError(TrundleError):
    """A setting, file or argument is wrong. Nothing has moved."""


class RobotFault(TrundleError):
    """The robot or its link failed. The robot stays disarmed until it is armed again."""

    exit_status = 3


class LinkLost(RobotFault):
    """The port vanished, or the robot stopped answering."""


class Halted(RobotFault):
    """`Robot.halt` cut a move short."""


class NotArmedError(RobotFault):
    """A move was asked of a robot that is disarmed or closed."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Describe a name that is not among the known ones, and suggest the nearest."""
    choices = sorted(known)
    nearest = get_close_matches(name.lower(), choices, n=1, cutoff=0.5)
    suggestion = f" Did you mean '{nearest[0]}'?" if nearest else ""
    return f"unknown {kind} '{name}'.{suggestion} Choose from: {', '.join(choices) or 'nothing'}."


def clean_up(*steps: Callable[[], object], after: BaseException | None = None) -> None:
    """Take every step, whatever the others do. Later errors become notes on the first one."""
    first = after
    for step in steps:
        try:
            step()
        except Exception as error:
            if first is None:
                first = error
            elif str(error) not in [str(first), *getattr(first, "__notes__", [])]:
                first.add_note(str(error))
    if first is not after and first is not None:
        raise first
