"""Lines typed at the terminal while a robot runs."""

import os
import signal
from collections.abc import Callable
from contextlib import suppress
from queue import Queue
from threading import Thread


class Keyboard:
    """Reads on a thread. Each line calls `on_line` there, and then waits in `lines`."""

    def __init__(self) -> None:
        self.lines: Queue[str] = Queue(100)
        self.on_line: Callable[[], None] | None = None
        self.ended = False
        if hasattr(signal, "SIGTTIN"):  # Reading would freeze a background job, wheels turning.
            signal.signal(signal.SIGTTIN, signal.SIG_IGN)
        Thread(target=self._read, name="keyboard", daemon=True).start()

    def _read(self) -> None:
        # Unbuffered, because Python cannot exit while a thread holds the lock of sys.stdin.
        with suppress(OSError), os.fdopen(0, "rb", buffering=0, closefd=False) as stdin:
            for line in stdin:
                if self.on_line and stdin.isatty():
                    self.on_line()
                self.lines.put(line.decode(errors="replace").strip().lower())
        self.ended = True
        self.lines.put("")
