"""The controller's side of a guarded port: the lease, and what follows when it lapses."""

import math
from contextlib import suppress
from typing import Any, Protocol

from trundle.drivers.guardian.guard import Reply, Request, stop_for_good
from trundle.drivers.guardian.process import GuardianLost
from trundle.drivers.transport import Port
from trundle.robot.clock import Clock
from trundle.robot.errors import LinkLost, RobotFault, TrundleError

LEASE_S = 0.07
RENEWAL_S = 0.02
FREEZE_S = 1.0  # After this long, someone may have their hands on the robot.


class Guardian(Protocol):
    def ask(self, request: Request) -> Reply:
        """Raises `GuardianLost`."""

    def end(self) -> None: ...

    def take_port(self) -> Port: ...


class GuardedPort:
    """A `Port` that a guardian holds. While there is a lease, every call renews it."""

    def __init__(self, guardian: Guardian, stop_bytes: bytes, clock: Clock) -> None:
        self._guardian: Guardian | None = guardian
        self._own_port: Port | None = None  # Once the guardian is lost.
        self._stop_bytes = stop_bytes
        self._clock = clock
        self._baud: int | None = None
        self._renewable_until_s: float | None = None
        self._stops_known = math.inf
        self.stops = 0

    def read(self) -> bytes:
        data: bytes = self._call("read")
        return data

    def write(self, data: bytes) -> None:
        self._call("write", data)

    def discard_unsent(self) -> None:
        self._call("discard_unsent")

    def set_baud(self, baud: int) -> None:
        self._call("set_baud", baud)
        self._baud = baud

    def close(self) -> None:
        self._renewable_until_s, self._stops_known = None, math.inf
        with suppress(RobotFault):
            self._call("close")
        if self._own_port:
            self._own_port.close()
        if self._guardian:
            self._guardian.end()
        self._guardian = self._own_port = None

    def lease(self, most_s: float) -> None:
        """Have the robot stopped when the calls cease, and in `most_s` even if they go on."""
        self._renewable_until_s = self._clock.now_s() + most_s

    def renew(self) -> None:
        if self._guardian and self._renewable_until_s is not None:
            self._call(None)

    def release(self) -> None:
        """End the lease, because the robot is at rest."""
        leased, self._renewable_until_s = self._renewable_until_s is not None, None
        if self._guardian and leased:
            self._call(None)

    def lapsed(self) -> bool:
        """Say whether there is a stop to acknowledge. Until then, every write is dropped."""
        self.renew()
        return self._stops_known < self.stops

    def acknowledge(self) -> None:
        """Let writes pass until the next stop."""
        if not self._guardian:
            raise RobotFault("this port no longer has a guardian. Open the robot again.")
        self._stops_known = self.stops

    def pass_all_writes(self) -> None:
        """For the commands that switch the motors off, which are never stale."""
        self._stops_known = math.inf

    def _call(self, method: str | None, *args: Any) -> Any:
        if self._own_port and method:
            return getattr(self._own_port, method)(*args)
        if not self._guardian:
            raise LinkLost("the port is closed. Open the robot again.")
        until_s = self._renewable_until_s
        end_s = math.inf if until_s is None else min(until_s, self._clock.now_s() + LEASE_S)
        try:
            reply = self._guardian.ask(Request(method, args, end_s, self._stops_known))
        except GuardianLost as lost:
            lost.add_note(self._take_over(self._guardian))
            raise
        self.stops = reply.stops
        if isinstance(reply.result, LinkLost):
            raise reply.result
        frozen_s = self._clock.now_s() - reply.stopped_s
        if self._stops_known < self.stops and frozen_s > FREEZE_S:
            raise RobotFault(
                f"the controller stood still for {frozen_s:.1f} s, so the guardian stopped the "
                "robot. Keep the computer awake, close other programs, and start again."
            )
        return reply.result

    def _take_over(self, guardian: Guardian) -> str:
        """Stop the robot, and keep the port so that its motors can be switched off."""
        self._guardian = None
        try:
            self._own_port = guardian.take_port()
            if self._baud:
                self._own_port.set_baud(self._baud)
            stop_for_good(self._own_port, self._stop_bytes, self._clock)
        except TrundleError as error:
            return f"The robot could not be stopped, so switch it off: {error}"
        return "The port was reopened, and the robot told to stop."


class RenewingClock:
    """The control loop's clock. The loop renews the lease by sleeping, so a hung one cannot."""

    def __init__(self, port: GuardedPort, clock: Clock) -> None:
        self._port = port
        self._clock = clock

    def now_s(self) -> float:
        return self._clock.now_s()

    def sleep(self, duration_s: float) -> None:
        end_s = self.now_s() + duration_s
        while end_s - self.now_s() > RENEWAL_S:
            self._clock.sleep(RENEWAL_S)
            self._port.renew()
        self._clock.sleep(max(0.0, end_s - self.now_s()))
        self._port.renew()
