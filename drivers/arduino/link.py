"""A session with the board: commands out, samples in, and every way in which that can fail."""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from statistics import linear_regression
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


class Moment(NamedTuple):
    """A sample's time and encoder counts. Neither wraps, nor goes back when the board reboots."""

    time_s: float
    counts: tuple[int, int]


class Link:
    """Only the newest sample matters, since each one carries every event as a running count."""

    def __init__(self, port: Port, clock: Clock, expected: Info) -> None:
        self.newest = Sample()
        self._moments = deque([Moment(0.0, (0, 0))], MOMENTS)
        self.presses = 0
        self.sessions = 0
        self.armed = False
        self._port = port
        self._clock = clock
        self._expected = expected
        self._decoder = FrameDecoder()
        self._session = self._sequence = self._lost_samples = 0
        self._sent: deque[tuple[int, float]] = deque(maxlen=COMMANDS_TIMED)  # Not yet applied.
        self._sent_s = self._heard_s = clock.now_s()
        self._round_trip_s = 0.0
        self._rebooted = False
        self._at_rest = True

    @property
    def now(self) -> Moment:
        return self._moments[-1]

    def greet(self) -> None:
        """Check who is there, and open a session with the outputs off."""
        self._port.set_baud(protocol.BAUD)
        self._session = round(self._clock.now_s() * US_PER_S) % (U16 - 1) + 1
        self.armed = answered = False
        hello_s, received_bytes = -math.inf, 0
        for _ in self.polls(SEARCH_S):
            if not answered and self._clock.now_s() - hello_s >= HELLO_PERIOD_S:
                self._send(Kind.HELLO)
                hello_s = self._sent_s
            data = self._port.read()
            received_bytes += len(data)
            for payload in self._decoder.feed(data):
                answered |= self._is_answer(payload)
                if answered and (sample := self._decode(payload)):
                    if sample.session == self._session:
                        self._begin_session(sample)
                        return
                    answered = False
        found = "nothing"
        if received_bytes:
            found = f"{received_bytes:,} bytes with no answer among them"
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
        with suppress(LinkLost):  # What matters most then is that the motors may still be on.
            if self._switch(Kind.DISARM, State.DISARMED):
                return
        raise RobotFault(
            "the board did not confirm that its motors are off. It should have stopped them by "
            "itself, but cut their power before you touch the robot."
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
        if self._clock.now_s() - self._heard_s > SILENCE_S:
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
        moments = list(self._moments)[-samples:]
        times_s = [moment.time_s for moment in moments]
        if times_s[0] == times_s[-1]:
            return 0.0
        return linear_regression(times_s, [moment.counts[encoder] for moment in moments]).slope

    def polls(self, duration_s: float, period_s: float = POLL_PERIOD_S) -> Iterator[None]:
        """Pause after each turn of a loop, until `duration_s` has passed."""
        deadline_s = self._clock.now_s() + duration_s
        while self._clock.now_s() < deadline_s:
            yield
            self._clock.sleep(period_s)

    def health(self) -> dict[str, float]:
        return {
            "frames": self._decoder.frames,
            "bad_frames": self._decoder.bad_frames,
            "lost_samples": self._lost_samples,
            "round_trip_s": self._round_trip_s,
            "link_age_s": self._clock.now_s() - self._heard_s,
        }

    def close(self) -> None:
        self.armed = False
        self._port.close()

    def _send(self, kind: Kind, outputs: tuple[int, int] = OFF) -> None:
        self._sequence = (self._sequence + 1) % U16
        command = Command(kind, self._sequence, self._session, self.newest.time_us, outputs)
        self._port.write(frame(protocol.encode_command(command)))
        self._sent_s = self._clock.now_s()
        self._sent.append((self._sequence, self._sent_s))

    def _switch(self, kind: Kind, state: State) -> bool:
        """Repeat a command until a sample shows that it was obeyed. Return whether one did."""
        self._port.discard_unsent()
        before = self._sequence
        for _ in self.polls(SILENCE_S, period_s=0):
            self._send(kind)
            for _ in self.polls(REPEAT_S):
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
        self.newest, self._heard_s, self._rebooted = first, self._clock.now_s(), False
        self.sessions += 1

    def _decode(self, payload: bytes) -> Sample | None:
        sample = protocol.decode_sample(payload)
        return sample if sample and len(sample.pings) == self._expected.sonars else None

    def _read(self) -> None:
        for sample in filter(None, map(self._decode, self._decoder.feed(self._port.read()))):
            self._rebooted |= sample.session != self._session
            if not self._rebooted:
                self._add(self.newest, sample)
            self.newest, self._heard_s = sample, self._clock.now_s()

    def _add(self, old: Sample, new: Sample) -> None:
        time_s, (first, second) = self.now
        first += wrapped(new.counts[0] - old.counts[0], U16)
        second += wrapped(new.counts[1] - old.counts[1], U16)
        time_s += (new.time_us - old.time_us) % U32 / US_PER_S
        self._moments.append(Moment(time_s, (first, second)))
        self.presses += (new.presses - old.presses) % U8
        self._lost_samples += (new.sequence - old.sequence - 1) % U8
        while self._sent and wrapped(new.applied - self._sent[0][0], U16) >= 0:
            self._round_trip_s = self._clock.now_s() - self._sent.popleft()[1]
