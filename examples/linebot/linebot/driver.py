"""The robot as a `Base`. Moves, gates, limits and the guardian are Trundle's."""

import math
from contextlib import suppress

from linebot.protocol import Decoder, encode
from trundle.drivers.emulation import LineSettings
from trundle.drivers.transport import Port
from trundle.robot import Clock, InputError, LinkLost, RobotFault
from trundle.robot.pusher import Base, Body, Echoes, Odometry
from trundle.robot.settings import Settings

TRIES = 10
MILLI = 1000


class LinebotSettings(Settings):
    baud: int = 115200
    emulator: LineSettings = LineSettings()


class Linebot(Base):
    period_s, response_s = 0.05, 0.2

    def __init__(self, port: Port, body: Body, clock: Clock, settings: LinebotSettings) -> None:
        self._port, self._clock, self._sonars = port, clock, len(body.sonars)
        self._decoder, self._unanswered, self._enabled = Decoder(), 0, False
        port.set_baud(settings.baud)
        if not self._switch(on=False):
            raise InputError("no Linebot answers on this port. Check its power and serial.baud.")

    def drive(self, speed_m_per_s: float, turn_rad_per_s: float) -> None:
        if self._unanswered >= TRIES:
            raise LinkLost("the Linebot no longer answers. Check its power and the cable.")
        self._unanswered += 1
        self._port.write(encode("V", speed_m_per_s * MILLI, turn_rad_per_s * MILLI))

    def odometry(self) -> Odometry:
        if self._listen() and self._enabled and not self._on:
            raise RobotFault("the Linebot restarted, or cut its motors. Check its battery.")
        return self._odometry

    def echoes(self) -> Echoes:
        # Unanswered ticks make it old news, and the robot then waits for newer.
        return self._echoes._replace(oldest_s=-math.inf) if self._unanswered else self._echoes

    def enable(self) -> None:
        if not self._switch(on=True):
            raise RobotFault("the Linebot did not switch its motors on. Check its battery.")
        self._enabled = True

    def disable(self) -> None:
        self._enabled = False
        with suppress(LinkLost):
            if self._switch(on=False):
                return
        raise RobotFault("the Linebot did not confirm that its motors are off. Switch it off.")

    def close(self) -> None:
        self._port.close()

    def health(self) -> dict[str, float]:
        return {"frames": self._decoder.frames, "bad_frames": self._decoder.bad_frames}

    def _switch(self, on: bool) -> bool:
        self._port.discard_unsent()  # No old speed may go ahead of this.
        for _ in range(TRIES):
            self._listen()  # These answers are to earlier commands.
            self._port.write(encode("M", on))
            self._clock.sleep(self.period_s)
            if self._listen() and self._on == on:
                return True
        return False

    def _listen(self) -> bool:
        """Take in the newest status, and return whether there was one."""
        answers = [n for kind, n in self._decoder.feed(self._port.read()) if kind == "S" and n[6:]]
        if answers:
            ms, on, mm, mrad, moving, bumper, *ranges_mm = answers[-1]
            if len(ranges_mm) != self._sonars:
                raise InputError(
                    f"expected {self._sonars} sonars, found {len(ranges_mm)}. Correct robot.sonars."
                )
            ranges_m = tuple(range_mm / MILLI or math.inf for range_mm in ranges_mm)
            self._odometry = Odometry(ms / MILLI, mm / MILLI, mrad / MILLI, bool(moving))
            self._echoes = Echoes(ms / MILLI, ranges_m, bool(bumper))
            self._on, self._unanswered = bool(on), 0
        return bool(answers)
