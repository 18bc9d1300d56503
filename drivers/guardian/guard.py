"""What the guardian decides. It owns no pipe, process or thread."""

import math
from contextlib import suppress
from typing import Any, NamedTuple

from trundle.drivers.transport import Port
from trundle.robot.clock import Clock
from trundle.robot.errors import LinkLost

STOP_REPEATS = 3  # Nothing confirms a stop, and one may be lost.
STOP_GAP_S = 0.02


class Request(NamedTuple):
    method: str | None  # Of `Port`. None only renews the lease.
    args: tuple[Any, ...]
    lease_end_s: float  # On the monotonic clock, which processes share. Infinite for no lease.
    stops_known: float  # A write is stale, and dropped, if there have been more stops than this.


class Reply(NamedTuple):
    result: Any = None  # Or the error to raise.
    stops: int = 0
    stopped_s: float = -math.inf  # When the latest stop was due.


class Guard:
    def __init__(self, port: Port, stop_bytes: bytes, clock: Clock) -> None:
        self._port = port
        self._stop_bytes = stop_bytes
        self._clock = clock
        self._lease_end_s = math.inf
        self._stops = 0
        self._stopped_s = self._repeat_s = -math.inf
        self._repeats_left = 0

    @property
    def due_s(self) -> float:
        """When `watch` must next be called."""
        return min(self._lease_end_s, self._repeat_s if self._repeats_left else math.inf)

    def watch(self) -> None:
        """Stop the robot if the lease has lapsed."""
        now_s = self._clock.now_s()
        if now_s >= self._lease_end_s:
            self._stops += 1
            self._stopped_s, self._lease_end_s = self._lease_end_s, math.inf
            self._repeats_left, self._repeat_s = STOP_REPEATS, now_s
            with suppress(LinkLost):  # The controller meets that error in its own next call.
                self._port.discard_unsent()
        if self._repeats_left and now_s >= self._repeat_s:
            self._repeats_left -= 1
            self._repeat_s = now_s + STOP_GAP_S
            with suppress(LinkLost):
                self._port.write(self._stop_bytes)

    def serve(self, request: Request) -> Reply:
        self.watch()  # A renewal that comes too late renews nothing.
        # One lapse is one stop, so that the controller can tell how long ago it began.
        if request.stops_known >= self._stops and request.lease_end_s != self._stopped_s:
            self._lease_end_s = request.lease_end_s
        self.watch()  # It may have run out on its way here.
        return Reply(self._carry_out(request), self._stops, self._stopped_s)

    def _carry_out(self, request: Request) -> Any:
        if request.method is None:
            return None
        if request.method in ("write", "discard_unsent") and request.stops_known < self._stops:
            return None
        if request.method == "write":
            self._repeats_left = 0  # The controller has the robot again.
        try:
            return getattr(self._port, request.method)(*request.args)
        except LinkLost as error:
            return error


def stop_for_good(port: Port, stop_bytes: bytes, clock: Clock) -> None:
    """Write the stop, and give it time to leave: closing a port drops what it still holds."""
    for _ in range(STOP_REPEATS):
        port.write(stop_bytes)
        clock.sleep(STOP_GAP_S)
