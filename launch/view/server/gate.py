"""Starts viser so that only its own page, opened by whoever started the run, can read or drive it.

Every account on a computer can reach its loopback, and Resume starts motors. So the page's path is
a secret. A cookie would not do: a browser sends that to every port of the host.

viser checks no header and has no hook to do so, and it moves on silently if its port is taken. It
makes its server with websockets' `serve`, which has hooks, so that one call is intercepted.
"""

import errno
import os
import re
import secrets
import socket
from collections.abc import Callable
from dataclasses import replace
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
SECRET_BYTES = 16
HEADERS = {
    # No other site may frame the page, and the page may reach no other server.
    "Content-Security-Policy": "default-src 'self' data: blob: 'unsafe-inline' 'wasm-unsafe-eval'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
}

Responder = Callable[[ServerConnection, Request], Response | None]


class _Unshared(viser.ViserServer):
    def request_share_url(self, verbose: bool = True) -> None:
        """Open no tunnel to the internet. Hiding the button leaves its message answered."""


def serve(port: int) -> tuple[viser.ViserServer, str]:
    """Return the server, and the address of its page."""
    listener, secret = _listen(port), secrets.token_hex(SECRET_BYTES)
    with patch.object(websockets, "serve", partial(_gated, websockets.serve, listener, secret)):
        server = _Unshared(HOST, port, verbose=False)
    if server.get_port() != listener.getsockname()[1]:
        raise InputError(
            f"viser {viser.__version__} cannot be closed to other sites, so the view stays off. "
            "Run: pip install 'viser==1.1.*'"
        )
    return server, f"http://{HOST}:{server.get_port()}/{secret}"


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
    secret: str,
    handler: object,
    host: str,
    port: int,
    process_request: Responder,
    **options: Any,
) -> Any:
    gate = partial(_gate, secret, process_request)
    return serve(handler, sock=listener, process_request=gate, **options)


def _gate(
    secret: str, respond: Responder, connection: ServerConnection, request: Request
) -> Response | None:
    # A site whose name is rebound to 127.0.0.1 has a matching Origin, but its own name as Host.
    host = ",".join(request.headers.get_all("Host"))
    origins = request.headers.get_all("Origin")
    own_page = OWN_HOST.fullmatch(host) and origins in ([], [f"http://{host}"])
    path, query_mark, _ = request.path.partition("?")
    known = secrets.compare_digest(path.strip("/").encode(errors="replace"), secret.encode())
    if not (own_page and known):
        return connection.respond(HTTPStatus.FORBIDDEN, "Open the address that the run printed.\n")
    if query_mark:  # `?websocket=` would have the page obey another server, and run its scripts.
        redirect = connection.respond(HTTPStatus.SEE_OTHER, "")
        redirect.headers["Location"] = f"/{secret}"
        return redirect
    if response := respond(connection, replace(request, path="/")):
        response.headers.update(HEADERS)
    return response
