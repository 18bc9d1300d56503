"""The guardian's process: `python -m trundle.drivers.guardian PORT STOP_BYTES_IN_HEX`.

It lives as long as its standard input stays open, and imports nothing heavy.
"""

import math
import os
import signal
import sys
from contextlib import closing, suppress

from trundle.drivers.guardian.guard import Guard, Reply, stop_for_good
from trundle.drivers.guardian.pipe import Pipe
from trundle.drivers.transport import open_port
from trundle.robot.clock import RealClock
from trundle.robot.errors import InputError, LinkLost

# A service manager signals every process at once, and the controller still needs its port then.
IGNORED = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGTSTP", "SIGBREAK")


def main(url: str, stop_bytes: bytes) -> None:
    for name in IGNORED:
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    # Not sys.stdin: Python cannot exit while a thread holds its lock.
    pipe, clock = Pipe(os.fdopen(os.dup(0), "rb"), os.fdopen(1, "wb", 0)), RealClock()
    with suppress(EOFError, OSError), closing(pipe):
        try:
            port = open_port(url)
        except InputError as error:
            pipe.send((0, Reply(error)))
            return
        try:
            pipe.send((0, Reply()))
            _serve(pipe, Guard(port, stop_bytes, clock), clock)
        finally:
            with suppress(LinkLost):  # As it is, if the controller has closed the port.
                stop_for_good(port, stop_bytes, clock)
            port.close()


def _serve(pipe: Pipe, guard: Guard, clock: RealClock) -> None:
    while True:
        wait_s = max(0.0, guard.due_s - clock.now_s())
        if message := pipe.receive(wait_s if math.isfinite(wait_s) else None):
            number, request = message
            pipe.send((number, guard.serve(request)))
        guard.watch()


if __name__ == "__main__":
    main(sys.argv[1], bytes.fromhex(sys.argv[2]))
