"""What every driver does with its port, whatever the protocol."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Generic, Protocol, TypeVar

from trundle.drivers.transport import Port
from trundle.robot.clock import Clock
from trundle.robot.errors import LinkLost, RobotFault, clean_up

BACKLOG_BYTES = 1024  # A read this long may have more behind it.
MOST_READS = 64  # More than any operating system holds back, but an end to a flood.

MessageT = TypeVar("MessageT")


class Decoder(Protocol[MessageT]):
    frames: int
    bad_frames: int

    def feed(self, chunk: bytes) -> list[MessageT]:
        """Return the messages that `chunk` completes."""


class FramedLink(Generic[MessageT]):
    """A port, and the decoder of what comes from it."""

    def __init__(self, port: Port, clock: Clock, decoder: Decoder[MessageT]) -> None:
        self._port = port
        self._clock = clock
        self.decoder = decoder
        self.received_bytes = 0
        self.round_trip_s = 0.0  # From the latest request until its answer was read.

    def receive(self) -> list[MessageT]:
        """Return the messages that have arrived, oldest first."""
        messages = []
        for _ in range(MOST_READS):
            chunk = self._port.read()
            self.received_bytes += len(chunk)
            messages += self.decoder.feed(chunk)
            if len(chunk) < BACKLOG_BYTES:
                break
        return messages

    def polls(self, duration_s: float, period_s: float) -> Iterator[None]:
        """Give a loop one turn now, and one after each period until `duration_s` has passed."""
        deadline_s = self._clock.now_s() + duration_s
        yield
        while self._clock.now_s() < deadline_s:
            self._clock.sleep(period_s)
            yield

    def health(self, heard_s: float) -> dict[str, float]:
        """Return the counters of a link on which the robot's state last came at `heard_s`."""
        return {
            "frames": self.decoder.frames,
            "bad_frames": self.decoder.bad_frames,
            "round_trip_s": self.round_trip_s,
            "link_age_s": self._clock.now_s() - heard_s,
        }

    def end_session(self) -> None:
        """Leave the robot stopped, and ready for the next program."""

    def close(self) -> None:
        try:
            with suppress(LinkLost):
                self.end_session()
        finally:
            self._port.close()

    @contextmanager
    def closed_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            clean_up(self.close, after=error)
            raise


def confirm_off(switch_off: Callable[[], bool], remedy: str) -> None:
    """Raise unless `switch_off` returns true. If the link is lost, the motors matter more."""
    with suppress(LinkLost):
        if switch_off():
            return
    raise RobotFault(f"the robot did not confirm that its motors are off. {remedy}")
