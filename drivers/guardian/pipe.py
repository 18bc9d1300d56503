"""Messages between a controller and its own guardian, which is why they may be pickles."""

import pickle
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any

_END = object()


class Pipe:
    """Reads on a thread, since Windows cannot wait for a pipe with a timeout. It sends on none."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._outgoing = outgoing
        self._inbox: SimpleQueue[Any] = SimpleQueue()
        Thread(target=self._read, args=[incoming], name="guardian pipe", daemon=True).start()

    def send(self, message: object) -> None:
        """Raises `OSError` if the other end has gone."""
        self._outgoing.write(pickle.dumps(message))
        self._outgoing.flush()

    def receive(self, timeout_s: float | None) -> Any:
        """Return a message, or None if there is none in time. Raises `EOFError` at the end."""
        try:
            message = self._inbox.get(timeout=timeout_s)
        except Empty:
            return None
        if message is _END:
            raise EOFError
        return message

    def close(self) -> None:
        with suppress(OSError):
            self._outgoing.close()

    def _read(self, incoming: IO[bytes]) -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError), incoming:
            while True:
                self._inbox.put(pickle.load(incoming))
        self._inbox.put(_END)
