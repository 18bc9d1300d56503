"""Lines typed at the terminal while a robot runs."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread


class Keyboard:
    """Reads on a thread. While `on_enter` is set, a line at a terminal calls it and is dropped."""

    def __init__(self) -> None:
        self.on_enter: Callable[[], None] | None = None
        self.at_terminal = sys.stdin is not None and os.isatty(0)
        self._lines: deque[str] = deque(maxlen=100)
        self._news = Event()
        if hasattr(signal, "SIGTTIN"):  # Reading would freeze a background job, wheels turning.
            signal.signal(signal.SIGTTIN, signal.SIG_IGN)
        Thread(target=self._read, name="keyboard", daemon=True).start()

    def first_line(self) -> str:
        """Wait for a line. At the end of the input, return an empty one."""
        self._news.wait()
        return self.line()

    def line(self) -> str:
        return self._lines.popleft() if self._lines else ""

    def forget(self) -> None:
        """Drop what has been typed, so that it cannot answer a question not yet asked."""
        if self.at_terminal:
            self._news.clear()
            self._lines.clear()

    def _read(self) -> None:
        if sys.stdin is not None:  # Else descriptor 0 may be the serial port.
            # Unbuffered, because Python cannot exit while a thread holds the lock of sys.stdin.
            with suppress(OSError), os.fdopen(0, "rb", buffering=0, closefd=False) as stdin:
                for line in stdin:
                    self._take(line.decode(errors="replace").strip().lower())
        self.at_terminal = False
        self._news.set()

    def _take(self, line: str) -> None:
        if self.at_terminal and (on_enter := self.on_enter):
            on_enter()
        else:
            self._lines.append(line)
            self._news.set()
