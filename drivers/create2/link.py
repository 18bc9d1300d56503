"""Commands out and frames in, and the sequences that open and end a session."""

from trundle.drivers.create2 import commands
from trundle.drivers.create2.sensors import STREAMED, FrameDecoder, Packets
from trundle.drivers.link import FramedLink
from trundle.drivers.transport import Port
from trundle.robot.clock import Clock
from trundle.robot.errors import LinkLost

SETTLE_S = 0.03  # The robot needs 20 ms after a change of mode.
POLL_PERIOD_S = 0.005
SILENCE_S = 0.5
OPEN_TRIES = 8


class Link(FramedLink[Packets]):
    def __init__(self, port: Port, clock: Clock) -> None:
        super().__init__(port, clock, FrameDecoder())

    def open(self) -> Packets:
        """Stop the robot, whatever state it was left in. Return a frame that it sent in Passive."""
        self._port.set_baud(commands.BAUD)
        for _ in range(OPEN_TRIES):
            self.stop()
            # Twice, since a robot that missed it would pass for one that numbers its modes wrongly.
            self.send_settled(commands.START, commands.START, commands.PAUSE_STREAM)
            if not self._falls_quiet():
                continue
            asked_s = self._clock.now_s()
            self.send(commands.stream(STREAMED))
            if frames := self.await_frames():
                self.round_trip_s = self._clock.now_s() - asked_s
                self.decoder.bad_frames = 0
                return frames[-1]
        if self.received_bytes:
            raise LinkLost(
                f"expected a Create 2's sensor frames at {commands.BAUD} baud, but found "
                f"{self.received_bytes} bytes of something else. Check the port. If it is the "
                "robot's, take its battery out and in again to restore its baud rate."
            )
        raise LinkLost(
            "expected a Create 2, but nothing answers. Press Clean once to wake it, and check its "
            "battery, the cable and the port."
        )

    def send(self, command: bytes) -> None:
        self._port.write(command)

    def send_settled(self, *in_turn: bytes) -> None:
        for command in in_turn:
            self.send(command)
            self._clock.sleep(SETTLE_S)

    def stop(self) -> None:
        """Stop the wheels, ahead of any commands that a blocked line still holds."""
        self._port.discard_unsent()
        self.send(commands.STOP_BYTES)

    def await_frames(self) -> list[Packets]:
        """Return the next frames, or none after a silence."""
        for _ in self.polls(SILENCE_S, POLL_PERIOD_S):
            if frames := self.receive():
                return frames
        return []

    def end_session(self) -> None:
        """Leave the robot off. In Safe mode it would neither sleep nor charge."""
        self.stop()
        self.send_settled(commands.PAUSE_STREAM, commands.START, commands.STOP)

    def _falls_quiet(self) -> bool:
        """Wait for the end of an earlier program's stream, whose frames show an earlier mode."""
        for _ in range(round(SILENCE_S / SETTLE_S)):
            self._clock.sleep(SETTLE_S)
            if not self.receive():
                return True
        return False
