"""The robot's firmware, in front of any simulated base."""

import math

import numpy as np

from linebot.driver import MILLI, LinebotSettings
from linebot.protocol import Decoder, encode
from trundle.drivers.emulation import Burst
from trundle.robot.pusher import Base, Body

PERIOD_S = 0.025


class LinebotEmulator:
    def __init__(
        self, device: Base, body: Body, settings: LinebotSettings, rng: np.random.Generator
    ) -> None:
        self.baud, self.faults = settings.baud, settings.emulator.faults()
        self.motors_enabled, self.motors_switched_s = False, -math.inf
        self.dead_sonars: set[int] = set()
        self._device, self._decoder = device, Decoder()
        self._speeds = (0.0, 0.0)
        self._now_s, self._tick_s = 0.0, math.inf
        self._outbox: list[Burst] = []

    def receive(self, data: bytes) -> None:
        for message in self._decoder.feed(data):
            match message:
                case "M", [on]:
                    self._switch(bool(on))
                case "V", [mm, mrad] if self.motors_enabled:
                    self._speeds = (mm / MILLI, mrad / MILLI)
            self._outbox.append(Burst(self._now_s, self._status()))

    def advance(self, time_s: float) -> list[Burst]:
        self._now_s, self._tick_s = time_s, min(self._tick_s, time_s + PERIOD_S)
        while self._tick_s <= time_s:
            self._tick_s += PERIOD_S
            self._device.drive(*self._speeds)
        bursts, self._outbox = self._outbox, []
        return bursts

    def reboot(self) -> None:
        self._switch(on=False)

    def _switch(self, on: bool) -> None:
        self._speeds = (0.0, 0.0)
        if on != self.motors_enabled:
            self.motors_enabled, self.motors_switched_s = on, self._now_s
            (self._device.enable if on else self._device.disable)()

    def _status(self) -> bytes:
        wheels, echoes = self._device.odometry(), self._device.echoes()
        ranges_mm = [0 if math.isinf(m) else max(1, m * MILLI) for m in echoes.ranges_m]
        for sonar in self.dead_sonars:
            ranges_mm[sonar] = -1
        pose = (wheels.travel_m * MILLI, wheels.heading_rad * MILLI, wheels.moving)
        return encode(
            "S", self._now_s * MILLI, self.motors_enabled, *pose, echoes.bumper, *ranges_mm
        )
