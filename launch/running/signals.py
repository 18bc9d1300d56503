"""Turns the signals that end a program into a stop that cleans up."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Self

from trundle.robot.errors import TrundleError

PATIENCE_S = 2.0


class Interrupted(KeyboardInterrupt):
    """A signal ended the run. The motors are off, and what was learned is saved."""

    def __init__(self, signum: int) -> None:
        super().__init__(f"stopped by {signal.Signals(signum).name}")
        self.exit_status = 128 + signum


class Signals:
    """On a signal, calls `halt` at once and raises `Interrupted` as soon as that is safe."""

    def __init__(self, motors: bool = False) -> None:
        self._names = ["SIGINT", "SIGTERM", "SIGBREAK"]  # Each where the system has it.
        if motors:  # Ctrl-Z would freeze the program and leave the wheels turning.
            self._names += ["SIGHUP", "SIGQUIT", "SIGTSTP"]
        elif not _ignored("SIGHUP"):  # As it is under nohup.
            self._names.append("SIGHUP")
        self._replaced: dict[int, Any] = {}
        self._deferring = self._shielded = False
        self._first_s = 0.0
        self.caught: int | None = None
        self.halt: Callable[[], None] = lambda: None

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            for signum in (getattr(signal, name) for name in self._names if hasattr(signal, name)):
                self._replaced[signum] = signal.signal(signum, self._handle)
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        for signum, handler in self._replaced.items():
            signal.signal(signum, handler)
        # numba turns an exception raised while it compiles into some other error.
        if not isinstance(error, Interrupted | TrundleError | SystemExit):
            self.check()

    def check(self) -> None:
        if self.caught:
            raise Interrupted(self.caught)

    @contextmanager
    def deferred(self) -> Iterator[None]:
        """Leave the raising to `check`, unless the user insists because the work hangs."""
        self._deferring = True
        try:
            yield
        finally:
            self._deferring = False

    def shield(self) -> None:
        """Let no signal, however often it is sent, cut the cleaning up short."""
        self._shielded = True

    def _handle(self, signum: int, frame: object) -> None:
        first = self.caught is None
        if first:
            self.caught, self._first_s = signum, time.monotonic()
        self.halt()
        insisting = time.monotonic() - self._first_s > PATIENCE_S
        if not self._shielded and (insisting or (first and not self._deferring)):
            self.check()


@contextmanager
def guarded(motors: bool) -> Iterator[tuple[Signals, ExitStack]]:
    """Give signal handling, and a stack of things to close that no signal can cut short."""
    with Signals(motors) as signals, ExitStack() as cleanup:
        try:
            yield signals, cleanup
        finally:
            signals.shield()


def _ignored(name: str) -> bool:
    return hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is signal.SIG_IGN
