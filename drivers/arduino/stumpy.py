"""Stumpy on an Arduino: angles to servo pulses, and encoder counts to travel."""

from trundle.drivers.arduino.device import ArduinoDevice
from trundle.drivers.arduino.link import Link
from trundle.drivers.arduino.protocol import (
    LONGEST_PULSE_US,
    SAMPLE_PERIOD_MS,
    SHORTEST_PULSE_US,
    Rig,
)
from trundle.drivers.arduino.settings import StumpySettings
from trundle.robot.controls import saturated
from trundle.robot.errors import InputError
from trundle.robot.stumpy import Angles, Body, Crawler, Pose, Sample

PERIOD_S = SAMPLE_PERIOD_MS[Rig.STUMPY] / 1000
TAKE_UP_S = 0.6  # For a servo to reach its first setpoint from anywhere.


class ArduinoCrawler(ArduinoDevice, Crawler):
    """Hobby servos cannot be read, so the arm is first sent to its highest pose."""

    period_s = PERIOD_S

    def __init__(self, link: Link, body: Body, settings: StumpySettings) -> None:
        super().__init__(link, body, settings)
        self._settings = settings
        self._m_per_count = settings.m_per_count(body)
        shoulders, elbows = body.grid()
        self._ends = body.angles(Pose(0, 0)), body.angles(Pose(shoulders - 1, elbows - 1))
        self._angles = self._ends[1]
        for pulse_us in (*settings.pulses_us(self._ends[0]), *settings.pulses_us(self._ends[1])):
            if not SHORTEST_PULSE_US <= pulse_us <= LONGEST_PULSE_US:
                raise InputError(
                    f"a pose needs a servo pulse of {pulse_us} us, outside {SHORTEST_PULSE_US} to "
                    f"{LONGEST_PULSE_US}. Refit that servo's horn, and correct serial.zero_us."
                )

    def drive(self, angles: Angles) -> None:
        """No joint is sent beyond the ends of its list of angles."""
        self._check_finite(*angles)
        if self.link.armed:
            lowest, highest = self._ends
            before = self._angles
            self._angles = Angles(*map(saturated, angles, lowest, highest))
            self.link.drive(self._settings.pulses_us(self._angles), at_rest=self._angles == before)

    def sample(self) -> Sample:
        self.link.listen()
        time_s, (counts, _) = self.link.now
        return Sample(time_s, self._angles, counts * self._m_per_count)

    def enable(self) -> None:
        """Bring the arm back to its last setpoint, wherever it sank to while it was limp."""
        super().enable()
        for _ in self.link.polls(TAKE_UP_S, PERIOD_S):
            self.link.listen()
            self.drive(self._angles)
