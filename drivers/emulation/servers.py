"""An emulator in real time, behind a pty or a socket that any program can open."""

import os
import socket
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from threading import Event
from typing import Protocol

import numpy as np

from trundle.drivers.emulation.emulator import Emulator
from trundle.drivers.emulation.port import EmulatedPort
from trundle.drivers.transport import READ_BYTES
from trundle.robot.clock import RealClock
from trundle.robot.errors import LinkLost

RELAY_PERIOD_S = 0.002
LOOPBACK = "127.0.0.1"


class Plug(Protocol):
    """The device's end of a cable. No call waits, and bytes that nobody takes are lost."""

    address: str  # For pyserial's `serial_for_url`.

    def read(self) -> bytes: ...

    def write(self, data: bytes) -> None: ...

    def close(self) -> None:
        """Pull the cable. Closing twice is harmless."""


class PtyPlug:
    """Not on Windows."""

    address: str
    _device_end: int
    _ends: ExitStack

    def __init__(self) -> None:
        if sys.platform == "win32":
            raise NotImplementedError("Windows has no ptys. Use a SocketPlug.")
        import tty

        # Holding the host's end too keeps the line up between one client and the next.
        self._device_end, host_end = os.openpty()
        self._ends = ExitStack()
        self._ends.callback(os.close, self._device_end)
        self._ends.callback(os.close, host_end)
        tty.setraw(host_end)
        os.set_blocking(self._device_end, False)
        self.address = os.ttyname(host_end)

    def read(self) -> bytes:
        with suppress(BlockingIOError):
            return os.read(self._device_end, READ_BYTES)
        return b""

    def write(self, data: bytes) -> None:
        with suppress(BlockingIOError):
            os.write(self._device_end, data)

    def close(self) -> None:
        self._ends.close()


class SocketPlug:
    """Listens on loopback, and serves one client at a time. Port 0 takes any free one."""

    def __init__(self, tcp_port: int = 0) -> None:
        self._server = socket.create_server((LOOPBACK, tcp_port))
        self._server.setblocking(False)
        self._client: socket.socket | None = None
        self.address = f"socket://{LOOPBACK}:{self._server.getsockname()[1]}"

    def read(self) -> bytes:
        with suppress(BlockingIOError):
            with suppress(ConnectionError):
                self._client = self._client or self._accept()
                if data := self._client.recv(READ_BYTES):
                    return data
            self._hang_up()
        return b""

    def write(self, data: bytes) -> None:
        if self._client and data:
            with suppress(BlockingIOError, ConnectionError):  # `read` notices a lost client.
                self._client.send(data)

    def close(self) -> None:
        self._hang_up()
        self._server.close()

    def _accept(self) -> socket.socket:
        client, _ = self._server.accept()
        client.setblocking(False)
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        return client

    def _hang_up(self) -> None:
        if self._client:
            self._client.close()
            self._client = None


def relay(plug: Plug, port: EmulatedPort, wait: Callable[[float], bool]) -> None:
    """Pass bytes both ways, until `wait(seconds)` returns true or `faults.unplugged` is set."""
    with closing(plug), suppress(LinkLost):
        while not wait(RELAY_PERIOD_S):
            port.write(plug.read())
            plug.write(port.read())


@contextmanager
def serve_on_pty(emulator: Emulator, rng: np.random.Generator | None = None) -> Iterator[str]:
    """Run `emulator` in real time on a thread, and yield its device path.

    Leaving the block is like pulling the cable. It raises any error that ended the thread.
    """
    port, plug, done = EmulatedPort(emulator, RealClock(), rng), PtyPlug(), Event()
    with ThreadPoolExecutor(1, "emulator") as thread:
        relaying = thread.submit(relay, plug, port, done.wait)
        try:
            yield plug.address
        finally:
            done.set()
            relaying.result()
