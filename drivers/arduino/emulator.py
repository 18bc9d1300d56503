"""The firmware as docs/arduino-protocol.md describes it. `wiring.py` puts a rig on its pins."""

import math

from trundle.drivers.arduino import protocol
from trundle.drivers.arduino.framing import FrameDecoder, frame
from trundle.drivers.arduino.protocol import (
    OFF,
    U8,
    U16,
    U32,
    US_PER_S,
    Command,
    Info,
    Kind,
    Ping,
    Rig,
    Sample,
    State,
    Status,
)
from trundle.drivers.counters import wrapped
from trundle.drivers.emulation import Burst, Faults

US_PER_MS = 1000
ECHO_RISE_US = 500  # An HC-SR04 raises its echo line once it has sent its burst.


class Wiring:
    """What is plugged into the board. This one is nothing at all."""

    def run(self, board: "Board", mean_outputs: tuple[float, float]) -> None:
        """Go through the sample period that has just ended, and set the board's inputs."""

    def ping(self, board: "Board", sonar: int) -> None:
        """Set the echo of a sonar that is being triggered."""


class Board:
    """An `Emulator`. Tests may read any public attribute, and set those in the first group."""

    baud = protocol.BAUD

    def __init__(self, info: Info, wiring: Wiring | None = None, start_us: int = 0) -> None:
        self.info = info
        self.version = protocol.VERSION
        self.faults = Faults()
        self.counts = [0, 0]  # Encoder edges, from any origin.
        self.echoes_us = [math.inf] * info.sonars  # Infinite where no echo comes.
        self.dead_sonars: set[int] = set()

        self.wiring = wiring or Wiring()
        self.state = State.DISARMED
        self.outputs = OFF
        self.motors_switched_s = -math.inf  # On the port's clock.

        self._sample_period_us = protocol.SAMPLE_PERIOD_MS[Rig(info.rig)] * US_PER_MS
        self._started_s: float | None = None
        self._now_us = 0  # Since it was switched on.
        self._due_us = {self._sample: self._sample_period_us}  # Of each event that is pending.
        self._output_sums = [0, 0]  # Over the microseconds since the last sample.
        self._contacts = 0
        self._outbox: list[Burst] = []
        self.reboot()
        self._booted_us = -start_us

    @property
    def motors_enabled(self) -> bool:
        return self.state == State.ARMED

    def reboot(self) -> None:
        """Start again, as after a brown-out."""
        self._switch(State.DISARMED)
        self.session = self.switches = 0
        self._applied = self._sequence = self._presses = self._refused = 0
        self._booted_us = self._now_us
        self._origins = list(self.counts)
        self._decoder = FrameDecoder()
        self._pings = [Ping()] * self.info.sonars
        self._sonar = -1
        self._due_us.pop(self._end_ping, None)
        if self.info.sonars:
            self._due_us[self._start_ping] = self._now_us
        self._changed_us = [self._now_us] * self.info.switches
        self._debounce()

    def set_switches(self, contacts: int) -> None:
        """Close the switches whose bits are set, and open the others."""
        for switch in range(self.info.switches):
            if (contacts ^ self._contacts) >> switch & 1:
                self._changed_us[switch] = self._now_us
        self._contacts = contacts
        self._debounce()

    def receive(self, data: bytes) -> None:
        for command in map(protocol.decode_command, self._decoder.feed(data)):
            if command is None:
                self._decoder.bad_frames += 1
            elif self._accepts(command):
                self._obey(command)
            else:
                self._refused += 1

    def advance(self, time_s: float) -> list[Burst]:
        if self._started_s is None:
            self._started_s = time_s
        until_us = round((time_s - self._started_s) * US_PER_S)
        while self._due_us[event := min(self._due_us, key=self._due_us.__getitem__)] <= until_us:
            self._pass_to(self._due_us.pop(event))
            event()
        self._pass_to(until_us)
        bursts, self._outbox = self._outbox, []
        return bursts

    def _pass_to(self, time_us: int) -> None:
        if time_us > self._now_us:
            for n, output in enumerate(self.outputs):
                self._output_sums[n] += output * (time_us - self._now_us)
            self._now_us = time_us

    def _now_s(self) -> float:
        return (self._started_s or 0.0) + self._now_us / US_PER_S

    def _accepts(self, command: Command) -> bool:
        if command.kind in (Kind.HELLO, Kind.DISARM):
            return True
        return (
            (command.kind == Kind.ARM or self.state == State.ARMED)
            and command.session == self.session != 0
            and wrapped(command.sequence - self._applied, U16) > 0
            and (self._now_us - self._booted_us - command.seen_us) % U32 <= protocol.STALE_US
        )

    def _obey(self, command: Command) -> None:
        self._applied = command.sequence
        if command.kind == Kind.DRIVE:
            self.outputs = self._limited(command.outputs)
        else:
            self._switch(State.ARMED if command.kind == Kind.ARM else State.DISARMED)
        if command.kind == Kind.HELLO:
            self.session = command.session
            self._send(protocol.encode_info(self.info, self.session, self.version))
        if self.state == State.ARMED:
            self._due_us[self._expire] = self._now_us + self.info.stop_ms * US_PER_MS

    def _expire(self) -> None:
        self._switch(State.EXPIRED)

    def _switch(self, state: State) -> None:
        if (state == State.ARMED) != self.motors_enabled:
            self.motors_switched_s = self._now_s()
        self.state, self.outputs = state, OFF
        self._due_us.pop(self._expire, None)

    def _limited(self, wanted: tuple[int, int]) -> tuple[int, int]:
        if self.info.rig == Rig.STUMPY:
            return _pulse_us(wanted[0]), _pulse_us(wanted[1])
        first, second = (max(-self.info.max_duty, min(duty, self.info.max_duty)) for duty in wanted)
        if self.info.rig == Rig.PUSHER:
            return _ramped(first, self.outputs[0]), _ramped(second, self.outputs[1])
        return 0 if self.switches >> (first > 0) & 1 else first, 0

    def _debounce(self) -> None:
        before, pending_us = self.switches, []
        for switch, changed_us in enumerate(self._changed_us):
            if (self._contacts ^ self.switches) >> switch & 1:
                settled_us = changed_us + protocol.DEBOUNCE_MS * US_PER_MS
                if settled_us <= self._now_us:
                    self.switches ^= 1 << switch
                else:
                    pending_us.append(settled_us)
        if pending_us:
            self._due_us[self._debounce] = min(pending_us)
        self._presses += (self.switches & ~before).bit_count()
        if self.info.rig == Rig.CARTPOLE:
            self.outputs = self._limited(self.outputs)

    def _start_ping(self) -> None:
        self._sonar = (self._sonar + 1) % self.info.sonars
        self.wiring.ping(self, self._sonar)
        deadline_us = protocol.ECHO_DEADLINE_MS * US_PER_MS
        echo_us, took_us = self.echoes_us[self._sonar], deadline_us
        counter = (self._pings[self._sonar].counter + 1) % U8
        if self._sonar in self.dead_sonars:
            self._result = Ping(Status.FAILED, counter)
        elif ECHO_RISE_US + echo_us > deadline_us:
            self._result = Ping(Status.NO_ECHO, counter)
        else:
            self._result = Ping(Status.VALID, counter, round(echo_us))
            took_us = ECHO_RISE_US + round(echo_us)
        self._due_us[self._end_ping] = self._now_us + took_us
        self._due_us[self._start_ping] = self._now_us + protocol.SONAR_SLOT_MS * US_PER_MS

    def _end_ping(self) -> None:
        self._pings[self._sonar] = self._result

    def _sample(self) -> None:
        period_us, (first, second) = self._sample_period_us, self._output_sums
        self._due_us[self._sample], self._output_sums = self._now_us + period_us, [0, 0]
        self.wiring.run(self, (first / period_us, second / period_us))
        first, second = (
            (self.counts[n] - self._origins[n]) % U16 if n < self.info.encoders else 0
            for n in range(2)
        )
        sample = Sample(
            sequence=self._sequence % U8,
            session=self.session,
            time_us=(self._now_us - self._booted_us) % U32,
            state=self.state,
            applied=self._applied,
            outputs=self.outputs,
            counts=(first, second),
            switches=self.switches,
            presses=self._presses % U8,
            bad_frames=self._decoder.bad_frames % U8,
            refused=self._refused % U8,
            pings=tuple(self._pings),
        )
        self._sequence += 1
        self._send(protocol.encode_sample(sample))

    def _send(self, payload: bytes) -> None:
        self._outbox.append(Burst(self._now_s(), frame(payload)))


def _pulse_us(wanted: int) -> int:
    if wanted <= 0:
        return 0
    return max(protocol.SHORTEST_PULSE_US, min(wanted, protocol.LONGEST_PULSE_US))


def _ramped(wanted: int, previous: int) -> int:
    most = (abs(previous) if wanted * previous > 0 else 0) + protocol.PUSHER_DUTY_RISE
    return max(-most, min(wanted, most))
