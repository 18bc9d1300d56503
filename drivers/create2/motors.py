"""The emulated robot's wheels, and what its encoders and its caster make of them."""

from dataclasses import dataclass

from trundle.drivers.create2.commands import TOP_MM_PER_S
from trundle.drivers.create2.sensors import FRAME_PERIOD_S, M_PER_COUNT, MM_PER_M, TRACK_M
from trundle.robot.controls import clamped
from trundle.robot.pusher import Base

SPEED_STEP_MM_PER_S = 28.5
# iRobot gives no figure for these three.
RAMP_M_PER_S2 = 2.0
OVERCURRENT_AFTER_S = 1.0
LEAST_PROGRESS_M_PER_S = 0.02


@dataclass
class Wheel:
    requested_mm_per_s: int = 0
    counts: float = 0.0
    speed_m_per_s: float = 0.0  # What the motor is trying for.
    strained_s: float = 0.0

    def ramp(self) -> float:
        wanted_mm_per_s = clamped(self.requested_mm_per_s, TOP_MM_PER_S)
        wanted = round(wanted_mm_per_s / SPEED_STEP_MM_PER_S) * SPEED_STEP_MM_PER_S / MM_PER_M
        most = RAMP_M_PER_S2 * FRAME_PERIOD_S
        self.speed_m_per_s = min(max(wanted, self.speed_m_per_s - most), self.speed_m_per_s + most)
        return self.speed_m_per_s

    def roll(self, made_m: float) -> None:
        """The encoder cannot sense direction, so it takes the request's, or else forward."""
        self.counts += (-1 if self.requested_mm_per_s < 0 else 1) * abs(made_m) / M_PER_COUNT
        blocked = abs(made_m) < abs(self.speed_m_per_s) * FRAME_PERIOD_S / 4
        self.strained_s = self.strained_s + FRAME_PERIOD_S if blocked else 0.0


class Motors:
    """Drives a simulated base. A request holds until the next one, however long that takes."""

    def __init__(self, device: Base) -> None:
        self._device = device
        self._odometry = device.odometry()
        self.wheels = (Wheel(), Wheel())
        self.slipping = False  # The wheels spin freely, and the robot stays where it is.
        self.progressing = False

    @property
    def overloaded(self) -> bool:
        return any(wheel.strained_s >= OVERCURRENT_AFTER_S for wheel in self.wheels)

    def request(self, left_mm_per_s: int, right_mm_per_s: int) -> None:
        left, right = self.wheels
        left.requested_mm_per_s, right.requested_mm_per_s = left_mm_per_s, right_mm_per_s

    def tick(self) -> None:
        left, right = (wheel.ramp() for wheel in self.wheels)
        grip = 0.0 if self.slipping else 1.0
        self._device.drive(grip * (left + right) / 2, grip * (right - left) / TRACK_M)
        before, self._odometry = self._odometry, self._device.odometry()
        made_m = self._odometry.travel_m - before.travel_m
        swing_m = (self._odometry.heading_rad - before.heading_rad) * TRACK_M / 2
        for wheel, rolled_m in zip(self.wheels, (made_m - swing_m, made_m + swing_m), strict=True):
            wheel.roll(wheel.speed_m_per_s * FRAME_PERIOD_S if self.slipping else rolled_m)
        self.progressing = made_m > LEAST_PROGRESS_M_PER_S * FRAME_PERIOD_S
