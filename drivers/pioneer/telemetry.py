"""Adds status packets up into the robot's present state, in SI units. No I/O."""

import math
from collections.abc import Sequence

from trundle.drivers.counters import wrapped
from trundle.drivers.pioneer.models import SONAR_REACH_M, Model
from trundle.drivers.pioneer.protocol import HEADING_UNITS, MM_PER_M, POSITION_UNITS, Sip
from trundle.drivers.transport import wire_time_s
from trundle.robot.pusher import Echoes, Odometry
from trundle.robot.pusher.reading import SONARS

RAD_PER_UNIT = math.tau / HEADING_UNITS
CREEP_MM_PER_S = 3  # A wheel that holds its place may still report this much.
STALL_WAIT_S = 2.0  # The longest wait for a stall to clear.
SIP_BYTES = 38  # Typical, with one sonar array.
SIP_WAIT_S = 0.02  # A SIP lies unread for up to a tick. Allowing for more ends moves short.


class Telemetry:
    """A SIP carries no time, so it is stamped with the time at which it was read."""

    def __init__(self, model: Model, baud: int, first: Sip, now_s: float) -> None:
        self._lag_s = wire_time_s(SIP_BYTES, baud) + SIP_WAIT_S
        self._model = model
        self.newest = first
        self.newest_s = now_s
        self._travel_m = 0.0
        self._heading_rad = 0.0
        self._stalled = False
        self._unstalled_s = now_s
        self._bumper = False
        self._ranges_m = [math.inf] * SONARS
        self.forget_ranges()

    @property
    def battery_v(self) -> float:
        return self.newest.battery_dv / 10

    def forget_ranges(self) -> None:
        self._taken_after_s = [-math.inf] * SONARS

    def add(self, sips: Sequence[Sip], now_s: float) -> None:
        """Take in the SIPs of one read. A bump or a stall in any of them counts."""
        for sip in sips:
            self._add_motion(sip)
            self._add_ranges(sip)
            self._stalled |= _stalled(sip)
            self.newest = sip
        if sips:
            self._bumper = any(sip.front_bumpers for sip in sips)
            self.newest_s = now_s
            if not _stalled(self.newest):
                self._unstalled_s = now_s

    def odometry(self, now_s: float) -> Odometry:
        """Return the odometry, carried forward to now at the reported speeds.

        Steering on the position as reported would overshoot, most of all after a lost SIP.
        """
        left, right = self.newest.left_mm_per_s, self.newest.right_mm_per_s
        rolling = max(abs(left), abs(right)) > CREEP_MM_PER_S
        ahead_s = now_s - self.newest_s + self._lag_s if rolling else 0.0
        left_m, right_m = left * ahead_s / MM_PER_M, right * ahead_s / MM_PER_M
        # A stalled wheel has no power for a while, so a move begun now would seem stuck too.
        recovering = _stalled(self.newest) and now_s - self._unstalled_s < STALL_WAIT_S
        stalled, self._stalled = self._stalled, False
        return Odometry(
            time_s=self.newest_s,
            travel_m=self._travel_m + (left_m + right_m) / 2,
            heading_rad=self._heading_rad + (right_m - left_m) / 2 * self._model.turn_rad_per_m,
            moving=rolling or recovering,
            stalled=stalled,
            battery_v=self.battery_v,
        )

    def echoes(self) -> Echoes:
        return Echoes(min(self._taken_after_s), tuple(self._ranges_m), self._bumper)

    def _add_motion(self, sip: Sip) -> None:
        old = self.newest
        x, y = wrapped(sip.x - old.x, POSITION_UNITS), wrapped(sip.y - old.y, POSITION_UNITS)
        turned_rad = wrapped(sip.heading - old.heading, HEADING_UNITS) * RAD_PER_UNIT
        along_rad = old.heading * RAD_PER_UNIT + turned_rad / 2
        ahead = x * math.cos(along_rad) + y * math.sin(along_rad)
        self._travel_m += ahead * self._model.distance_unit_m
        self._heading_rad += turned_rad

    def _add_ranges(self, sip: Sip) -> None:
        for sonar, units in sip.sonars:
            if sonar < SONARS:  # The others belong to a rear array.
                range_m = units * self._model.range_unit_m
                self._ranges_m[sonar] = range_m if range_m < SONAR_REACH_M else math.inf
                self._taken_after_s[sonar] = self.newest_s  # It fired after the SIP before.


def _stalled(sip: Sip) -> bool:
    return sip.left_stalled or sip.right_stalled
