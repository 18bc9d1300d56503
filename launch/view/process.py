"""The page's process, as the run holds it."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec

from trundle.drivers.guardian.pipe import Pipe
from trundle.launch.view.messages import Request, Snapshot
from trundle.robot.errors import InputError

START_PATIENCE_S = 60.0


class PageProcess:
    def __init__(self, port: int) -> None:
        """Start serving, or raise `InputError`."""
        if not find_spec("viser"):
            raise InputError(
                '--view needs viser. In Trundle\'s folder, run: pip install ".[viser]"'
            )
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "trundle.launch.view.server", str(port)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Out of Ctrl-C's reach. The next line is for Windows.
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self._process.stdin
        assert self._process.stdout
        self.pid = self._process.pid
        self._pipe = Pipe(self._process.stdout, self._process.stdin)
        try:
            self.url = self._address()
        except BaseException:
            self.end(patience_s=0)
            self.close()
            raise

    def requests(self) -> Iterator[Request]:
        """Yield each request as it comes, until the process has gone."""
        with suppress(EOFError):
            while True:
                yield self._pipe.receive(None)

    def send(self, snapshot: Snapshot) -> None:
        """This waits for as long as the process is frozen."""
        with suppress(OSError):  # It has gone, as `requests` will tell.
            self._pipe.send(snapshot)

    def close(self) -> None:
        """Send no more, which ends the process."""
        self._pipe.close()

    def end(self, patience_s: float) -> None:
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(patience_s)
        finally:
            self._process.kill()
            self._process.wait()

    def _address(self) -> str:
        with suppress(EOFError):
            match self._pipe.receive(START_PATIENCE_S):
                case str(url):
                    return url
                case InputError() as refusal:
                    raise refusal
        raise InputError(
            "the live view did not start. Drop --view or, in Trundle's folder, "
            'run: pip install --force-reinstall ".[viser]"'
        )
