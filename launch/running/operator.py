"""The person who watches a run, as the run sees them."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from trundle.launch.running.result import Result


class Status(NamedTuple):
    """A view of a run under way. Its functions may be called from any thread."""

    title: str
    share_done: Callable[[], float]
    line: Callable[[], str] | None  # On a robot: behaviour, gates, action and link health.
    pause: Callable[[], None] | None  # On hardware: stop and disarm.


class Operator:
    """Shows nothing but warnings, and lets real motors move only if built with `yes=True`."""

    def __init__(self, yes: bool = False) -> None:
        self._yes = yes

    def say(self, message: str) -> None:
        print(message, file=sys.stderr)

    def confirms(self, notice: str) -> bool:
        self.say(notice)
        return self._yes

    def watching(self, status: Status) -> AbstractContextManager[object]:
        return nullcontext()

    def allows(self) -> int | None:
        """Say, without waiting, how many decisions may be taken now. None ends the run."""
        return sys.maxsize

    def attends(self) -> bool:
        """Say whether a person is there, to do what is asked in a pause and then to end it."""
        return False

    def paused(self) -> None:
        """Note that the motors are off, and will stay so until `resumes`."""

    def resumes(self) -> bool:
        """Say, without waiting, whether a paused run should go on."""
        return False

    def resumed(self) -> None:
        """Note that the pause is over, whoever ended it."""

    def finished(self, result: "Result") -> None:
        """Take the result of a run, even one that a fault or a signal cut short."""
