"""The page's process: `python -m trundle.launch.view.server PORT`.

It lives as long as its standard input stays open, so it ends with the run, even a killed one.
"""

import os
import sys
from contextlib import suppress

from trundle.drivers.guardian.pipe import Pipe
from trundle.launch.view.messages import Snapshot
from trundle.launch.view.server.gate import serve
from trundle.launch.view.server.page import Page
from trundle.robot.errors import InputError


def main(port: int) -> None:
    # Not sys.stdin: Python cannot exit while a thread holds its lock.
    pipe = Pipe(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # viser prints a banner.
    try:
        server, url = serve(port)
    except InputError as refusal:
        pipe.send(refusal)
        return
    pipe.send(url)
    page, snapshot = Page(server, pipe.send), Snapshot()
    with suppress(EOFError):
        while True:
            page.show(snapshot)
            snapshot = pipe.receive(None)
            while newer := pipe.receive(0):
                snapshot = newer
    page.show(snapshot if snapshot.state == "stopped" else snapshot._replace(state="ended"))
    page.close()


if __name__ == "__main__":
    with suppress(BrokenPipeError):
        main(int(sys.argv[1]))
    os._exit(0)  # The run is waiting, and viser takes its time to wind down.
