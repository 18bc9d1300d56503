"""Any wheeled base, with a lease on its motion."""

from trundle.drivers.guardian.port import GuardedPort
from trundle.robot.errors import RobotFault, clean_up
from trundle.robot.pusher import Base, Echoes, Odometry

LAPSES_BEFORE_FAULT = 10  # In a row.
SETPOINT_LIFE_S = 1.0  # Past its period. A driver that polls for ever keeps no lease for ever.


class GuardedBase(Base):
    """The lease runs from each armed `drive` until the base is told to rest and does.

    So a controller may think for as long as it likes between moves.
    """

    def __init__(self, base: Base, port: GuardedPort) -> None:
        self.period_s, self.response_s = base.period_s, base.response_s
        self._base = base
        self._port = port
        self._enabled = self._driven = False
        self._lapses_in_a_row = 0

    def drive(self, speed_m_per_s: float, turn_rad_per_s: float) -> None:
        self._driven = bool(speed_m_per_s or turn_rad_per_s)
        if self._enabled:
            self._port.lease(self.period_s + SETPOINT_LIFE_S)
            if self._port.lapsed():  # The setpoint is stale, and the driver's writes would be lost.
                return
        self._base.drive(speed_m_per_s, turn_rad_per_s)

    def odometry(self) -> Odometry:
        if not self._enabled:
            return self._base.odometry()
        # Only here: a setpoint is fresh if it comes from odometry taken after the stop.
        if interrupted := self._port.lapsed():
            self._port.acknowledge()
            self._port.lease(SETPOINT_LIFE_S)  # The driver may need time to catch up.
        self._lapses_in_a_row = self._lapses_in_a_row + 1 if interrupted else 0
        if self._lapses_in_a_row >= LAPSES_BEFORE_FAULT:
            raise RobotFault(
                f"the guardian had to stop the robot in {self._lapses_in_a_row} ticks in a row. "
                "Close other programs, or use a quicker computer."
            )
        odometry = self._base.odometry()
        if not (self._driven or odometry.moving):
            self._port.release()
        return odometry._replace(interrupted=interrupted)

    def echoes(self) -> Echoes:
        return self._base.echoes()

    def enable(self) -> None:
        self._port.acknowledge()
        self._base.enable()
        self._enabled, self._driven, self._lapses_in_a_row = True, False, 0

    def disable(self) -> None:
        self._enabled = False
        self._port.pass_all_writes()
        clean_up(self._base.disable, self._port.release)

    def ping(self) -> None:
        self._base.ping()

    def close(self) -> None:
        self._base.close()

    def health(self) -> dict[str, float]:
        return self._base.health() | {"guardian_stops": self._port.stops}
