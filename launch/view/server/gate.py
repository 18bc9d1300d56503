"""Starts viser so that only its own page, on this computer, can read or drive it.

viser checks no header and has no hook to do so, and it moves on silently if its port is taken. It
makes its server with websockets' `serve`, which has hooks, so that one call is intercepted.
"""

import errno
import os
import re
import socket
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from typing import Any
from unittest.mock import patch

import viser
from websockets.asyncio import server as websockets
from websockets.asyncio.server import ServerConnection
from websockets.http11 import Request, Response

from trundle.robot.errors import InputError

HOST = "127.0.0.1"
OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?", re.IGNORECASE)  # SSH may change the port.
HEADERS = {
    # No other site may frame the page, and the page may reach no other server.
    "Content-Security-Policy": "default-src 'self' data: blob: 'unsafe-inline' 'wasm-unsafe-eval'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}

Responder = Callable[[ServerConnection, Request], Response | None]


class _Unshared(viser.ViserServer):
    def request_share_url(self, verbose: bool = True) -> None:
        """Open no tunnel to the internet. Hiding the button leaves its message answered."""


def serve(port: int) -> viser.ViserServer:
    listener = _listen(port)
    with patch.object(websockets, "serve", partial(_gated, websockets.serve, listener)):
        server = _Unshared(HOST, port, verbose=False)
    if server.get_port() != listener.getsockname()[1]:
        raise InputError(
            f"viser {viser.__version__} cannot be closed to other sites, so the view stays off. "
            "Run: pip install 'viser==1.1.*'"
        )
    return server


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = "another program, or another run's view, has it"
        if error.errno and error.errno != errno.EADDRINUSE:
            cause = os.strerror(error.errno).lower()
        raise InputError(
            f"the live view cannot use port {port}: {cause}. "
            "Give another with --view-port, or --view-port 0 for any free one."
        ) from None


def _gated(
    serve: Callable[..., Any],
    listener: socket.socket,
    handler: object,
    host: str,
    port: int,
    process_request: Responder,
    **options: Any,
) -> Any:
    return serve(handler, sock=listener, process_request=partial(_gate, process_request), **options)


def _gate(respond: Responder, connection: ServerConnection, request: Request) -> Response | None:
    # A site whose name is rebound to 127.0.0.1 has a matching Origin, but its own name as Host.
    host = ",".join(request.headers.get_all("Host"))
    origins = request.headers.get_all("Origin")
    if not OWN_HOST.fullmatch(host) or origins not in ([], [f"http://{host}"]):
        return connection.respond(HTTPStatus.FORBIDDEN, f"Open this view at {HOST}.\n")
    # `?websocket=` would have the page obey another server, which may send it scripts to run.
    if request.path != "/":
        redirect = connection.respond(HTTPStatus.SEE_OTHER, "")
        redirect.headers["Location"] = "/"
        return redirect
    if response := respond(connection, request):
        response.headers.update(HEADERS)
    return response
