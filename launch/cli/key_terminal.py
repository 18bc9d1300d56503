"""An operator who answers with single keys, without Enter."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress

from trundle.launch.cli.terminal import Terminal
from trundle.launch.commands.workshop.teleop import QUIT
from trundle.launch.running.operator import Operator
from trundle.launch.running.signals import Signals
from trundle.robot.errors import TrundleError

WAIT_S = 0.005  # For a key. Short, because a robot's ticks go on between the waits.
END_OF_TEXT = "\x04"  # Ctrl-D

if sys.platform == "win32":
    import msvcrt

    @contextmanager
    def _unbuffered() -> Iterator[None]:
        yield

    def _waiting() -> bool:
        return not os.isatty(0) or bool(msvcrt.kbhit())

    def _read() -> bytes:
        return msvcrt.getch() if os.isatty(0) else os.read(0, 1)

else:
    import select
    import termios
    import tty

    @contextmanager
    def _unbuffered() -> Iterator[None]:
        saved = termios.tcgetattr(0)
        try:
            tty.setcbreak(0)
            yield
        finally:
            with suppress(termios.error):  # After SIGHUP there is no terminal.
                termios.tcsetattr(0, termios.TCSAFLUSH, saved)

    def _waiting() -> bool:
        return bool(select.select([0], [], [], 0)[0])

    def _read() -> bytes:
        return os.read(0, 1)


class Abandoned(TrundleError):
    """The operator quit instead of answering."""

    exit_status = 130  # As for Ctrl-C.


class KeyTerminal(Terminal):
    """From a pipe it takes every key in turn. At a terminal it drops those typed ahead."""

    def __init__(self, yes: bool) -> None:
        super().__init__(yes, as_json=False)
        self.at_terminal = sys.stdin is not None and os.isatty(0)
        self._busy = False

    def key(self) -> str:
        """Return the next key, or "" if there is none yet. The end of the input is `QUIT`."""
        if self._busy and QUIT in self._typed_ahead():  # A held key must not queue up moves.
            return QUIT
        key = self._next()
        self._busy = bool(key)
        return key

    def asks(self, question: str) -> bool:
        """Return the answer. Quitting is no answer, so it raises."""
        if (key := self._answer(question)) == QUIT:
            raise Abandoned("stopped at a question, with the motors off. Run it again to finish.")
        return key == "y"

    def confirms(self, notice: str) -> bool:
        return Operator.confirms(self, notice) or self._answer("Go on?") == "y"

    def _answer(self, question: str) -> str:
        if QUIT in self._typed_ahead():
            return QUIT
        self.say(f"{question} Press y or n.")
        while (key := self._next()) not in ("y", "n", QUIT):
            pass
        return key

    def _typed_ahead(self) -> list[str]:
        keys: list[str] = []
        while self.at_terminal and QUIT not in keys and _waiting():
            keys.append(self._next())
        return keys

    def _next(self) -> str:
        if sys.stdin is None:  # Then descriptor 0 may be the serial port.
            return QUIT
        if not _waiting():
            time.sleep(WAIT_S)
            return ""
        with suppress(OSError):
            if (key := _read().decode(errors="replace").lower()) not in ("", END_OF_TEXT):
                return key
        return QUIT


@contextmanager
def key_terminal(yes: bool) -> Iterator[KeyTerminal]:
    """Put the terminal back on every way out. So Ctrl-Z and Ctrl-\\ end the program, too."""
    terminal = KeyTerminal(yes)
    with Signals(motors=True), _unbuffered() if terminal.at_terminal else nullcontext():
        yield terminal
