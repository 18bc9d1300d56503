"""The pusher's base on an Arduino: wheel speeds to duties, and samples to odometry and echoes."""

import math
from collections import deque

from trundle.drivers.arduino.device import ArduinoDevice
from trundle.drivers.arduino.link import Link
from trundle.drivers.arduino.protocol import SAMPLE_PERIOD_MS, Rig
from trundle.drivers.arduino.settings import PusherSettings
from trundle.drivers.arduino.sonar import Sonar
from trundle.robot.controls import clamped
from trundle.robot.errors import InputError, RobotFault
from trundle.robot.pusher import Base, Body, Echoes, Odometry

PERIOD_S = SAMPLE_PERIOD_MS[Rig.PUSHER] / 1000
LAG_TICKS = 2  # From a setpoint to the sample that shows it.
CATCH_UP_PER_S = 5.0  # Speed added for each metre that a wheel has fallen behind.
CREEP_M_PER_S = 0.015
COAST_S = 0.1  # Without encoders, how long the wheels are taken to turn after a stop.
SONAR_TIMEOUT_S = 1.5  # Over five sweeps of eight sonars.
LONGEST_LOOK_S = 0.1  # A longer gap between two looks is the host's doing, and no sonar's fault.


class Wheel:
    """Holds a speed: by the motor's model and, with an encoder, by the distance fallen behind."""

    def __init__(self, settings: PusherSettings, closed_loop: bool) -> None:
        self._settings = settings
        self._closed_loop = closed_loop
        self._asked_m_per_s = deque([0.0] * LAG_TICKS, LAG_TICKS)
        self._behind_m = self._rolled_m = 0.0

    def duty(self, speed_m_per_s: float, rolled_m: float) -> int:
        made_m, self._rolled_m = rolled_m - self._rolled_m, rolled_m
        if self._closed_loop and speed_m_per_s * self._asked_m_per_s[0] > 0:
            behind_m = self._behind_m + self._asked_m_per_s[0] * PERIOD_S - made_m
            self._behind_m = clamped(behind_m, self._settings.full_speed_m_per_s / CATCH_UP_PER_S)
        else:
            self._behind_m = 0.0
        self._asked_m_per_s.append(speed_m_per_s)
        duty = self._settings.duty(speed_m_per_s + CATCH_UP_PER_S * self._behind_m)
        return round(clamped(duty, self._settings.max_duty))


class ArduinoBase(ArduinoDevice, Base):
    period_s = PERIOD_S
    response_s = 0.12

    def __init__(self, link: Link, body: Body, settings: PusherSettings) -> None:
        super().__init__(link, body, settings)
        _check_speeds(body, settings)
        self._settings = settings
        self._has_encoders = body.encoders
        self._wheels = [Wheel(settings, body.encoders) for _ in range(2)]
        self._sonars = [Sonar(body.sonar_max_m, ping) for ping in link.newest.pings]
        self._waited_s = [0.0] * len(self._sonars)  # For each one's next usable result.
        self._looked_s = link.now.time_s
        self._driven_s = -math.inf
        self._at_rest = True
        self._presses_before_move = link.presses
        self._reckoned = Odometry(0.0, 0.0, 0.0, moving=False)
        self._turned_pressed_rad = 0.0

    def drive(self, speed_m_per_s: float, turn_rad_per_s: float) -> None:
        self._check_finite(speed_m_per_s, turn_rad_per_s)
        if not self.link.armed:
            speed_m_per_s = turn_rad_per_s = 0.0
        was_at_rest, self._at_rest = self._at_rest, not (speed_m_per_s or turn_rad_per_s)
        if not self._at_rest:
            self._driven_s = self.link.now.time_s
            if was_at_rest:
                self._presses_before_move = self.link.presses
        self._check_bumper(speed_m_per_s, turn_rad_per_s)
        swing_m_per_s = turn_rad_per_s * self._settings.track_m / 2
        speeds_m_per_s = speed_m_per_s - swing_m_per_s, speed_m_per_s + swing_m_per_s
        left, right = map(Wheel.duty, self._wheels, speeds_m_per_s, self._rolled_m())
        left_sign, right_sign = self._settings.motor_signs
        self.link.drive((left_sign * left, right_sign * right), self._at_rest)
        self._reckoned = self._reckoned.after(
            PERIOD_S, speed_m_per_s * PERIOD_S, turn_rad_per_s * PERIOD_S
        )

    def odometry(self) -> Odometry:
        self._look(need_sonars=self.link.armed)
        time_s = self.link.now.time_s
        if not self._has_encoders:
            return self._reckoned._replace(time_s=time_s, moving=time_s - self._driven_s < COAST_S)
        left_m, right_m = self._rolled_m()
        fastest = max(abs(self.link.counts_per_s(wheel, samples=3)) for wheel in range(2))
        return Odometry(
            time_s=time_s,
            travel_m=(left_m + right_m) / 2,
            heading_rad=(right_m - left_m) / self._settings.track_m,
            moving=fastest > CREEP_M_PER_S * self._settings.counts_per_m,
        )

    def echoes(self) -> Echoes:
        """A press of the bumper counts until the next move begins, however short it was."""
        self._look(need_sonars=True)
        ranges_m, taken_after_s = zip(*(sonar.believed for sonar in self._sonars), strict=True)
        bumped = self.link.presses > self._presses_before_move
        return Echoes(min(taken_after_s), ranges_m, bumped or bool(self.link.newest.switches))

    def enable(self) -> None:
        """Arm only once every sonar has reported."""
        for _ in self.link.polls(math.inf, PERIOD_S):  # `echoes` raises if one does not.
            if self.link.now.time_s - self.echoes().oldest_s < SONAR_TIMEOUT_S:
                break
        self._wheels = [Wheel(self._settings, self._has_encoders) for _ in range(2)]
        self._presses_before_move = self.link.presses  # Someone may have handled the robot.
        super().enable()

    def health(self) -> dict[str, float]:
        return super().health() | {"sonar_age_s": max(self._waited_s)}

    def _rolled_m(self) -> tuple[float, float]:
        (left, right), (left_sign, right_sign) = self.link.now.counts, self._settings.encoder_signs
        counts_per_m = self._settings.counts_per_m
        return left_sign * left / counts_per_m, right_sign * right / counts_per_m

    def _look(self, need_sonars: bool) -> None:
        self.link.listen()
        looked_s, self._looked_s = self._looked_s, self.link.now.time_s
        gap_s = min(self._looked_s - looked_s, LONGEST_LOOK_S)
        for n, ping in enumerate(self.link.newest.pings):
            reported = self._sonars[n].add(ping, looked_s)
            self._waited_s[n] = 0.0 if reported else self._waited_s[n] + gap_s
        dead = [str(n) for n, waited_s in enumerate(self._waited_s) if waited_s > SONAR_TIMEOUT_S]
        if dead and need_sonars:
            self._waited_s = [0.0] * len(self._sonars)
            raise RobotFault(
                f"sonar {', '.join(dead)} (counting from 0 on the left) has not reported for "
                f"{SONAR_TIMEOUT_S:g} s. Check its four wires."
            )

    def _check_bumper(self, speed_m_per_s: float, turn_rad_per_s: float) -> None:
        if speed_m_per_s or not self.link.newest.switches:
            self._turned_pressed_rad = 0.0
            return
        self._turned_pressed_rad += turn_rad_per_s * PERIOD_S
        if abs(self._turned_pressed_rad) > math.tau:
            self._turned_pressed_rad = 0.0
            raise RobotFault(
                "the bumper stayed pressed through a whole turn on the spot. Free the robot, or "
                "its switch, which must be open when nothing touches it."
            )


def _check_speeds(body: Body, settings: PusherSettings) -> None:
    turning_m_per_s = math.radians(body.turn_deg_per_s) * settings.track_m / 2
    needed_m_per_s = max(body.speed_m_per_s, turning_m_per_s)
    if (duty := settings.duty(needed_m_per_s)) > settings.max_duty:
        raise InputError(
            f"a wheel speed of {needed_m_per_s:.2g} m/s needs a duty of {duty:.0f}, over "
            f"serial.max_duty = {settings.max_duty}. Lower robot.speed_m_per_s or turn_deg_per_s."
        )
