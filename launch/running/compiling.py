"""Explains the wait of a first run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from numba.core import event

NOTICE = "Compiling, which takes some seconds the first time."


@contextmanager
def announcing_compilation(say: Callable[[str], None]) -> Iterator[None]:
    """Say once that numba compiles, if it does. Loading from its cache is no such event."""
    with event.install_listener("numba:compile", _Announcer(say)):
        yield


class _Announcer(event.Listener):  # type: ignore[misc]
    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._said = False

    def on_start(self, compilation: object) -> None:
        if not self._said:
            self._said = True
            self._say(NOTICE)

    def on_end(self, compilation: object) -> None:
        pass
