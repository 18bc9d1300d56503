"""A Pioneer in an open session, as the base of a box-pusher.

The robot acknowledges no command. So each tick repeats the setpoints, ENABLE is repeated until a
SIP shows it, and CONFIG, which always draws a reply, serves to show that the robot still hears us.
"""

import math

from trundle.drivers.link import confirm_off
from trundle.drivers.pioneer.link import POLL_PERIOD_S, REPLY_TIMEOUT_S, TRIES, Link
from trundle.drivers.pioneer.models import Model
from trundle.drivers.pioneer.protocol import (
    MM_PER_M,
    MOTORS_FLAG,
    SIP_PERIOD_S,
    STOP_BUTTON_FLAG,
    Command,
    Sip,
    decode_config,
    decode_sip,
)
from trundle.drivers.pioneer.telemetry import Telemetry
from trundle.robot.clock import Clock
from trundle.robot.errors import LinkLost, RobotFault
from trundle.robot.pusher import Base, Echoes, Odometry

SILENCE_S = 0.5
ABSENCE_S = 0.5  # Of the host. Well inside the robot's watchdog.
PING_PERIOD_S = 2.0  # Longer than a move, because at 9600 baud the reply delays the SIPs.
SWITCH_TRIES = 10
UNCONFIRMED_SWITCH_TRIES = 4


class PioneerBase(Base):
    period_s = SIP_PERIOD_S
    response_s = 0.3  # Less overshoots at 9600 baud, and more only slows the moves.

    def __init__(self, link: Link, clock: Clock, model: Model, first: Sip) -> None:
        self._link = link
        self._clock = clock
        self._telemetry = Telemetry(model, link.baud, first, clock.now_s())
        self._enabled = False
        self._motors_flag_works = not model.p2os  # On P2OS, not until it has followed an ENABLE.
        self._heard_s = clock.now_s()  # The robot has answered something sent since then.
        self._pings_s: list[float] = []  # When each unanswered one was sent.

    def drive(self, speed_m_per_s: float, turn_rad_per_s: float) -> None:
        self._recover_from_absence()
        if self._enabled and (speed_m_per_s or turn_rad_per_s):
            self._send_speeds(speed_m_per_s, turn_rad_per_s)
        else:
            self._link.send(Command.STOP)
        if self._pings_s or self._clock.now_s() - self._heard_s > PING_PERIOD_S:
            self._ping()

    def odometry(self) -> Odometry:
        self._recover_from_absence()
        self._listen()
        return self._telemetry.odometry(self._clock.now_s())

    def echoes(self) -> Echoes:
        """Ranges count only as of the robot's last answer, or a deaf one would pass for stuck."""
        self._recover_from_absence()
        echoes = self._telemetry.echoes()
        if self._heard_s < echoes.oldest_s:
            self._ping()
        return echoes._replace(oldest_s=min(echoes.oldest_s, self._heard_s))

    def enable(self) -> None:
        self._recover_from_absence()
        if not self._switch_motors(on=True):
            raise RobotFault(
                "the robot did not switch its motors on. Release its stop button, unplug its "
                "charger, and check the cable."
            )
        self._enabled = True

    def disable(self) -> None:
        self._enabled = False
        confirm_off(
            lambda: self._switch_motors(on=False),
            "Press its stop button or switch it off before you touch it.",
        )

    def ping(self) -> None:
        self._recover_from_absence()
        self._await_answer()

    def close(self) -> None:
        self._link.close()

    def health(self) -> dict[str, float]:
        telemetry = self._telemetry
        return self._link.health(telemetry.newest_s) | {"battery_v": telemetry.battery_v}

    def _send_speeds(self, speed_m_per_s: float, turn_rad_per_s: float) -> None:
        try:
            self._link.send(Command.VEL, speed_m_per_s * MM_PER_M)
            self._link.send(Command.RVEL, math.degrees(turn_rad_per_s))
        except RobotFault:
            self._enabled = False
            self._link.stop()  # The robot would hold its last good speeds.
            raise

    def _read(self) -> list[Sip]:
        """Take in everything that has arrived."""
        payloads = self._link.receive()
        if self._pings_s and any(map(decode_config, payloads)):
            self._link.round_trip_s = self._clock.now_s() - self._pings_s[-1]
            self._heard_s, self._pings_s = self._pings_s[0], []
        sips = [sip for sip in map(decode_sip, payloads) if sip]
        self._telemetry.add(sips, self._clock.now_s())
        return sips

    def _listen(self) -> None:
        """Read, and raise if the robot has fallen silent or its motors have cut out."""
        sips = self._read()
        if self._clock.now_s() - self._telemetry.newest_s > SILENCE_S:
            self._enabled = False
            raise LinkLost(
                f"the robot has sent nothing valid for {SILENCE_S:g} s. "
                "Check its power switch, its battery and the cable."
            )
        if self._enabled and self._motors_flag_works and any(map(_cut_out, sips)):
            self._enabled = False
            raise RobotFault(
                "the robot switched its motors off, as its stop button does. "
                "Make sure that it is safe, release the button, and start again."
            )

    def _ping(self) -> None:
        """Ask for an answer, unless one may still be on its way."""
        now_s = self._clock.now_s()
        if self._pings_s and now_s - self._pings_s[-1] < REPLY_TIMEOUT_S:
            return
        if len(self._pings_s) == TRIES:
            self._enabled, self._pings_s = False, []
            raise LinkLost(
                "the robot no longer answers commands, though its status still arrives. "
                "Check the cable and its plugs."
            )
        self._pings_s.append(now_s)
        self._link.send(Command.CONFIG)

    def _await_answer(self) -> None:
        self._pings_s = []
        self._ping()
        for _ in self._link.polls(math.inf, POLL_PERIOD_S):  # `_ping` raises in the end.
            self._listen()
            if not self._pings_s:
                return
            self._ping()

    def _recover_from_absence(self) -> None:
        """Catch up after the host has been busy elsewhere."""
        if self._clock.now_s() - min(self._link.sent_s, self._link.read_s) <= ABSENCE_S:
            return
        self._link.stop()  # After its watchdog, any other packet would revive the old speeds.
        self._listen()
        self._await_answer()  # A backlog of any length ends before the answer.
        self._telemetry.forget_ranges()

    def _switch_motors(self, on: bool) -> bool:
        """Repeat STOP and ENABLE until the robot confirms them. Return whether it did."""
        was_on = _motors_on(self._telemetry.newest)
        for tries in range(1, SWITCH_TRIES + 1):
            self._link.stop()
            self._link.send(Command.ENABLE, on)
            self._read()  # These SIPs are from before the command.
            for _ in self._link.polls(SIP_PERIOD_S, POLL_PERIOD_S):
                if (sips := self._read()) and _motors_on(sips[-1]) == on:
                    self._motors_flag_works |= was_on != on
                    if self._motors_flag_works:
                        return True
            if not self._motors_flag_works and tries == UNCONFIRMED_SWITCH_TRIES:
                self._await_answer()  # That it hears us is all that early P2OS can show.
                return True
        return False


def _motors_on(sip: Sip) -> bool:
    return bool(sip.flags & MOTORS_FLAG)


def _cut_out(sip: Sip) -> bool:
    return not _motors_on(sip) or bool(sip.flags & STOP_BUTTON_FLAG)
