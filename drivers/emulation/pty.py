"""An emulator behind a pseudo-terminal, which any program can open as a serial port."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from threading import Event

from trundle.drivers.emulation.emulator import Emulator
from trundle.drivers.emulation.port import EmulatedPort
from trundle.drivers.transport import READ_BYTES, Port
from trundle.robot.clock import RealClock

RELAY_PERIOD_S = 0.002


@contextmanager
def serve_on_pty(emulator: Emulator) -> Iterator[str]:
    """Run `emulator` in real time on a thread, and yield its device path. Not on Windows.

    Leaving the block is like pulling the cable. It raises any error that ended the thread.
    """
    import tty  # Here, so that the package imports on Windows.

    with ExitStack() as stack:
        # Holding the host's end too keeps the line up between one client and the next.
        device_end, host_end = os.openpty()
        stack.callback(os.close, device_end)
        stack.callback(os.close, host_end)
        tty.setraw(host_end)
        os.set_blocking(device_end, False)

        done = Event()
        thread = stack.enter_context(ThreadPoolExecutor(1, "emulator"))
        relay = thread.submit(_relay, device_end, EmulatedPort(emulator, RealClock()), done)
        stack.callback(relay.result)
        stack.callback(done.set)
        yield os.ttyname(host_end)


def _relay(device_end: int, port: Port, done: Event) -> None:
    while not done.wait(RELAY_PERIOD_S):
        with suppress(BlockingIOError):  # The host has sent nothing.
            port.write(os.read(device_end, READ_BYTES))
        with suppress(BlockingIOError):  # The host is not reading, so these bytes are lost.
            os.write(device_end, port.read())
