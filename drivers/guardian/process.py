"""The guardian's process, as its controller holds it."""

import subprocess
import sys
import time
from contextlib import suppress

from trundle.drivers.guardian.guard import Reply, Request
from trundle.drivers.guardian.pipe import Pipe
from trundle.drivers.transport import Port, PortBusy, open_port
from trundle.robot.errors import RobotFault

POLL_S = 0.02
START_PATIENCE_S = 30.0
PATIENCE_S = 0.5
# Over a network, pyserial takes its time with these.
SLOW_PATIENCE_S = {"set_baud": 5.0, "close": 5.0}
RELEASE_S = 1.0  # On Windows, a killed process may hold its port a little longer.

if sys.platform == "win32":
    # With a console of its own, it outlives the closing of the controller's window.
    CREATION_FLAGS = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
else:
    CREATION_FLAGS = 0


class GuardianLost(RobotFault):
    """The guardian died, or does not answer."""


class GuardianProcess:
    def __init__(self, url: str, stop_bytes: bytes) -> None:
        """Start a guardian, and raise what `open_port` raises there."""
        self._url = url
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "trundle.drivers.guardian", url, stop_bytes.hex()],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Out of the terminal's reach.
            creationflags=CREATION_FLAGS,
        )
        assert self._process.stdin
        assert self._process.stdout
        self._pipe = Pipe(self._process.stdout, self._process.stdin)
        self._number = 0
        try:
            if error := self._reply(START_PATIENCE_S).result:
                raise error
        except BaseException:
            self.end()
            raise

    def ask(self, request: Request) -> Reply:
        self._number += 1
        with suppress(OSError):  # Then the reply is missing too.
            self._pipe.send((self._number, request))
        return self._reply(SLOW_PATIENCE_S.get(request.method or "", PATIENCE_S))

    def end(self) -> None:
        self._process.kill()
        self._process.wait()
        self._pipe.close()

    def take_port(self) -> Port:
        """End the guardian, and open its port in this process."""
        self.end()
        for _ in range(round(RELEASE_S / POLL_S)):
            with suppress(PortBusy):
                return open_port(self._url)
            time.sleep(POLL_S)
        return open_port(self._url)

    def _reply(self, patience_s: float) -> Reply:
        # Many short waits, so that a freeze of this process is not blamed on the other.
        with suppress(EOFError):
            for _ in range(round(patience_s / POLL_S)):
                number, reply = self._pipe.receive(POLL_S) or (None, Reply())
                if number == self._number:  # A signal may have left an earlier reply unread.
                    return reply
        raise GuardianLost(
            f"the guardian process of the port '{self._url}' died or froze. Check that the "
            "computer has memory to spare and that nothing kills its processes, then start again."
        )
