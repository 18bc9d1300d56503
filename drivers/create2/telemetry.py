"""Adds sensor frames up into the robot's present state, in SI units. No I/O."""

import math
from collections import deque
from collections.abc import Sequence

from trundle.drivers.counters import wrapped
from trundle.drivers.create2 import sensors
from trundle.drivers.create2.lights import apparent_range_m
from trundle.drivers.create2.sensors import M_PER_COUNT, TRACK_M, Packets
from trundle.drivers.create2.settings import Create2Settings
from trundle.robot.pusher import Body, Echoes, Odometry

REST_FRAMES = 3
CREEP_COUNTS = 1  # In those frames. The robot's slowest speed makes three.
SLIP_M = 0.1  # Wheels that roll this far while the caster sees no progress are slipping.


class Telemetry:
    """A frame carries no time, so it is stamped with the time at which it was read."""

    def __init__(self, body: Body, settings: Create2Settings, first: Packets, now_s: float) -> None:
        self._body = body
        self._calibration = settings.signals_at_10_cm
        self.newest = first
        self.newest_s = now_s
        self._reversing = [False, False]
        self._recent_counts = deque([0], maxlen=REST_FRAMES)
        self._travel_m = self._heading_rad = 0.0
        self._unproven_m = 0.0  # Rolled forward since the caster last saw progress.
        self._bumper = False

    @property
    def battery_v(self) -> float:
        return self.newest[sensors.BATTERY_MV] / 1000

    @property
    def requested_mm_per_s(self) -> tuple[int, int]:
        """The wheel speeds that the robot last heard."""
        left, right = sensors.REQUESTED_MM_PER_S
        return self.newest[left], self.newest[right]

    def add(self, frames: Sequence[Packets], now_s: float) -> None:
        """Take in the frames of one read. A bump in any of them counts."""
        for frame in frames:
            before, self.newest = self.newest, frame
            self._add_motion(self._counts(0, before), self._counts(1, before))
        if frames:
            self._bumper = any(each[sensors.BUMPS_AND_DROPS] & sensors.BUMP_BITS for each in frames)
            self.newest_s = now_s

    def odometry(self) -> Odometry:
        overloaded = bool(self.newest[sensors.OVERCURRENTS] & sensors.WHEEL_OVERCURRENT_BITS)
        return Odometry(
            time_s=self.newest_s,
            travel_m=self._travel_m + (0.0 if self._slipping else self._unproven_m),
            heading_rad=self._heading_rad,
            moving=any(self.requested_mm_per_s) or sum(self._recent_counts) > CREEP_COUNTS,
            stalled=overloaded or self._slipping,
            battery_v=self.battery_v,
        )

    def echoes(self) -> Echoes:
        signals = (self.newest[light] for light in sensors.LIGHTS)
        least_m, most_m = self._body.sonar_min_m, self._body.sonar_max_m
        ranges_m = tuple(
            max(range_m, least_m) if range_m <= most_m else math.inf
            for range_m in map(apparent_range_m, signals, self._calibration)
        )
        return Echoes(self.newest_s, ranges_m, self._bumper)

    @property
    def _slipping(self) -> bool:
        return self._unproven_m >= SLIP_M

    def _counts(self, wheel: int, before: Packets) -> int:
        """Return how far a wheel turned since `before`.

        An encoder takes its sign from the requested speed, and counts up when that is zero. So a
        wheel that coasts is taken to keep its direction.
        """
        packet, requested = sensors.COUNTS[wheel], self.requested_mm_per_s[wheel]
        counts = wrapped(self.newest[packet] - before[packet], sensors.COUNTER_UNITS)
        if requested:
            self._reversing[wheel] = requested < 0
        return -abs(counts) if self._reversing[wheel] else counts

    def _add_motion(self, left: int, right: int) -> None:
        self._recent_counts.append(max(abs(left), abs(right)))
        self._heading_rad += (right - left) * M_PER_COUNT / TRACK_M
        made_m = (left + right) / 2 * M_PER_COUNT
        # Stasis also reads zero in a turn, in reverse and at rest. A dirty caster tells nothing.
        if min(self.requested_mm_per_s) > 0 and not self.newest[sensors.STASIS]:
            self._unproven_m += made_m
        else:
            self._travel_m += made_m + (0.0 if self._slipping else self._unproven_m)
            self._unproven_m = 0.0
