"""Commands out and payloads in, over a port, at a pace that the robot can follow."""

from collections.abc import Callable
from typing import TypeVar

from trundle.drivers.link import FramedLink
from trundle.drivers.pioneer.framing import FrameDecoder, frame
from trundle.drivers.pioneer.protocol import Command, encode_command
from trundle.drivers.pioneer.settings import BAUD_RATES
from trundle.drivers.transport import Port, wire_time_s
from trundle.robot.clock import Clock

COMMAND_GAP_S = 0.004  # The robot may lose a command that follows another more closely.
POLL_PERIOD_S = 0.01
REPLY_TIMEOUT_S = 0.3
TRIES = 7  # With 3% of frames lost each way, all of them fail once in 400 million.

T = TypeVar("T")


class Link(FramedLink[bytes]):
    decoder: FrameDecoder

    def __init__(self, port: Port, clock: Clock) -> None:
        super().__init__(port, clock, FrameDecoder())
        self.baud = BAUD_RATES[0]
        self.sent_s = self.read_s = self._free_s = clock.now_s()

    def set_baud(self, baud: int) -> None:
        self._port.set_baud(baud)
        self.baud = baud
        self.decoder.pending = b""  # Half a frame at the old rate would hold up the next ones.

    def send(self, command: Command, argument: float | None = None) -> None:
        data = frame(encode_command(command, argument))
        self._wait_until_free()
        self._port.write(data)
        self.sent_s = self._clock.now_s()
        self._free_s = self.sent_s + wire_time_s(len(data), self.baud) + COMMAND_GAP_S

    def stop(self) -> None:
        """Send STOP ahead of any commands that a blocked line still holds."""
        self._wait_until_free()
        self._port.discard_unsent()
        self.send(Command.STOP)

    def receive(self) -> list[bytes]:
        payloads = super().receive()
        self.read_s = self._clock.now_s()
        return payloads

    def ask(self, command: Command, decode: Callable[[bytes], T | None], tries: int) -> T | None:
        """Send `command` until a reply decodes. Other packets are dropped."""
        for _ in range(tries):
            self.send(command)
            for _ in self.polls(REPLY_TIMEOUT_S, POLL_PERIOD_S):
                for payload in self.receive():
                    if (reply := decode(payload)) is not None:
                        return reply
        return None

    def end_session(self) -> None:
        """Stop the robot, switch off its motors and sonars, and leave it waiting for SYNC0."""
        self.stop()
        self.send(Command.CLOSE)
        self._wait_until_free()

    def _wait_until_free(self) -> None:
        self._clock.sleep(max(0.0, self._free_s - self._clock.now_s()))
