"""A session with the board: commands out, samples in, and every way in which that can fail."""

import math
from collections import deque
from itertools import islice
from typing import NamedTuple

from trundle.drivers.arduino import protocol
from trundle.drivers.arduino.framing import FrameDecoder, frame
from trundle.drivers.arduino.identity import UPLOAD, check_identity, check_version
from trundle.drivers.arduino.protocol import (
    OFF,
    U8,
    U16,
    U32,
    US_PER_S,
    Command,
    Info,
    Kind,
    Sample,
    State,
)
from trundle.drivers.counters import wrapped
from trundle.drivers.link import FramedLink, confirm_off
from trundle.drivers.transport import Port
from trundle.robot.clock import Clock
from trundle.robot.errors import InputError, LinkLost, RobotFault

SEARCH_S = 5.0  # Opening the port resets most boards, which then sit in their bootloader.
HELLO_PERIOD_S = 0.25
SILENCE_S = 0.5
REPEAT_S = 0.02  # Of ARM and DISARM.
POLL_PERIOD_S = 0.002
ABSENCE_S = 0.06  # Of the host: a command sent after this may come too late for the stop timer.
MOMENTS = 16
COMMANDS_TIMED = 64
ROOMBA_OPCODES = frozenset([7, *range(128, 174)])  # It listens at the same baud rate.
SESSIONS = [high << 8 | low for high in range(8, 128) for low in range(8, 128)]  # Free of them.


class Moment(NamedTuple):
    """A sample's time and encoder counts. Neither wraps, nor goes back when the board reboots."""

    time_s: float
    counts: tuple[int, int]


class Link(FramedLink[bytes]):
    """Only the newest sample matters, since each one carries every event as a running count."""

    def __init__(self, port: Port, clock: Clock, expected: Info) -> None:
        super().__init__(port, clock, FrameDecoder())
        self.newest = Sample()
        self._moments = deque([Moment(0.0, (0, 0))], MOMENTS)
        self.presses = 0
        self.sessions = 0
        self.armed = False
        self._expected = expected
        self._session = self._sequence = self.lost_samples = 0
        self._sent: deque[tuple[int, float]] = deque(maxlen=COMMANDS_TIMED)  # Not yet applied.
        self._sent_s = self.heard_s = clock.now_s()
        self._rebooted = False
        self._at_rest = True

    @property
    def now(self) -> Moment:
        return self._moments[-1]

    def greet(self) -> None:
        """Check who is there, and open a session with the outputs off."""
        self._port.set_baud(protocol.BAUD)
        self._session = SESSIONS[round(self._clock.now_s() * US_PER_S) % len(SESSIONS)]
        self.armed = answered = False
        hello_s, self.received_bytes = -math.inf, 0
        for _ in self.polls(SEARCH_S, POLL_PERIOD_S):
            if not answered and self._clock.now_s() - hello_s >= HELLO_PERIOD_S:
                self._hello()
                hello_s = self._sent_s
            for payload in self.receive():
                answered |= self._is_answer(payload)
                if answered and (sample := self._decode(payload)):
                    if sample.session == self._session:
                        self._begin_session(sample)
                        return
                    answered = False
        found = "nothing"
        if self.received_bytes:
            found = f"{self.received_bytes:,} bytes with no answer among them"
        error = LinkLost if self.sessions else InputError
        raise error(
            f"expected Trundle's firmware to answer at {protocol.BAUD} baud, but found {found} "
            f"in {SEARCH_S:g} s. Check the port's name and the cable. {UPLOAD}"
        )

    def arm(self) -> None:
        """Let the outputs run, from 0."""
        self.armed = False
        self.listen()
        refused = self.newest.refused
        if not self._switch(Kind.ARM, State.ARMED):
            self.listen()
            raise LinkLost(
                f"the board refuses commands, which take over {protocol.STALE_US // 1000} ms there "
                "and back. Plug it straight into this computer."
                if self.newest.refused != refused
                else "the board does not hear commands, though its samples arrive. Check the "
                "cable, and that nothing is wired to its pins 0 and 1."
            )
        self.armed = self._at_rest = True

    def disarm(self) -> None:
        self.armed = False
        confirm_off(
            lambda: self._switch(Kind.DISARM, State.DISARMED),
            "Its board should have stopped them by itself, but cut their power before you "
            "touch it.",
        )

    def drive(self, outputs: tuple[int, int], at_rest: bool) -> None:
        """Send a setpoint, if armed. `at_rest` says that it would do no harm if this one lapsed."""
        self._recover_from_absence()
        if self.armed:
            self._send(Kind.DRIVE, outputs)
            self._at_rest = at_rest

    def listen(self) -> None:
        """Take in what has arrived. Raise if the board has rebooted, gone silent or stopped."""
        self._recover_from_absence()
        self._read()
        was_armed, self.armed = self.armed, False
        if self._rebooted:
            self.greet()
            raise RobotFault(
                "the board rebooted, so its motors are off. Motors that share its supply can cause "
                "that: give them their own, and check the battery and the ground wire."
            )
        if self._clock.now_s() - self.heard_s > SILENCE_S:
            raise LinkLost(
                f"the board has sent nothing valid for {SILENCE_S:g} s. Check its cable and power."
            )
        if was_armed and self.newest.state != State.ARMED:
            raise RobotFault(
                f"the board stopped its motors, because no fresh command reached it for "
                f"{protocol.STOP_MS} ms. Check the cable, and close programs that slow this one."
            )
        self.armed = was_armed

    def counts_per_s(self, encoder: int, samples: int) -> float:
        """Return the slope of a line through an encoder's latest counts, by the board's clock."""
        now_s, now_counts = self.now
        points = sum_s = sum_s2 = sum_counts = sum_product = 0.0
        # By least squares. `statistics.linear_regression` would take a tenth of a tick's work.
        for time_s, counts in islice(reversed(self._moments), samples):
            since_s, counted = time_s - now_s, counts[encoder] - now_counts[encoder]
            points += 1
            sum_s += since_s
            sum_s2 += since_s * since_s
            sum_counts += counted
            sum_product += since_s * counted
        spread = points * sum_s2 - sum_s * sum_s
        return (points * sum_product - sum_s * sum_counts) / spread if spread else 0.0

    def end_session(self) -> None:
        self.armed = False  # The board stops by itself.

    def _hello(self) -> None:
        """Skip any frame that a Roomba would obey, for its port is easily given by mistake."""
        while True:
            hello = Command(Kind.HELLO, self._next_sequence(), self._session)
            if ROOMBA_OPCODES.isdisjoint(frame(protocol.encode_command(hello))):
                self._write(hello)
                return

    def _send(self, kind: Kind, outputs: tuple[int, int] = OFF) -> None:
        seen_us = self.newest.time_us
        self._write(Command(kind, self._next_sequence(), self._session, seen_us, outputs))

    def _next_sequence(self) -> int:
        self._sequence = (self._sequence + 1) % U16
        return self._sequence

    def _write(self, command: Command) -> None:
        self._port.write(frame(protocol.encode_command(command)))
        self._sent_s = self._clock.now_s()
        self._sent.append((command.sequence, self._sent_s))

    def _switch(self, kind: Kind, state: State) -> bool:
        """Repeat a command until a sample shows that it was obeyed. Return whether one did."""
        self._port.discard_unsent()
        before = self._sequence
        for _ in self.polls(SILENCE_S, period_s=0):
            self._send(kind)
            for _ in self.polls(REPEAT_S, POLL_PERIOD_S):
                self._read()
                obeyed = 0 < (self.newest.applied - before) % U16 <= (self._sequence - before) % U16
                if obeyed and self.newest.state == state:
                    return True
        return False

    def _recover_from_absence(self) -> None:
        """Arm again if the host was busy elsewhere while the robot stood still."""
        if self.armed and self._at_rest and self._clock.now_s() - self._sent_s > ABSENCE_S:
            self.arm()

    def _is_answer(self, payload: bytes) -> bool:
        if (version := protocol.decode_version(payload)) is not None:
            check_version(version)
        if not (answer := protocol.decode_info(payload)):
            return False
        found, session = answer
        check_identity(self._expected, found)
        return session == self._session

    def _begin_session(self, first: Sample) -> None:
        self.newest, self.heard_s, self._rebooted = first, self._clock.now_s(), False
        self.sessions += 1

    def _decode(self, payload: bytes) -> Sample | None:
        sample = protocol.decode_sample(payload)
        return sample if sample and len(sample.pings) == self._expected.sonars else None

    def _read(self) -> None:
        for sample in filter(None, map(self._decode, self.receive())):
            self._rebooted |= sample.session != self._session
            if not self._rebooted:
                self._add(self.newest, sample)
            self.newest, self.heard_s = sample, self._clock.now_s()

    def _add(self, old: Sample, new: Sample) -> None:
        time_s, (first, second) = self.now
        first += wrapped(new.counts[0] - old.counts[0], U16)
        second += wrapped(new.counts[1] - old.counts[1], U16)
        time_s += (new.time_us - old.time_us) % U32 / US_PER_S
        self._moments.append(Moment(time_s, (first, second)))
        self.presses += (new.presses - old.presses) % U8
        self.lost_samples += (new.sequence - old.sequence - 1) % U8
        while self._sent and wrapped(new.applied - self._sent[0][0], U16) >= 0:
            self.round_trip_s = self._clock.now_s() - self._sent.popleft()[1]
