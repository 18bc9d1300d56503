"""A Create 2 as the base of a box-pusher. Its motors are on in Safe mode, and off in Passive.

The robot acknowledges no command. But its frames repeat the mode and the speeds that it last heard.
"""

from trundle.drivers.create2 import commands, sensors
from trundle.drivers.create2.link import SILENCE_S, Link
from trundle.drivers.create2.sensors import MM_PER_M, TRACK_M, Mode, Packets
from trundle.drivers.create2.settings import Create2Settings
from trundle.drivers.create2.telemetry import Telemetry
from trundle.drivers.link import confirm_off
from trundle.drivers.transport import Port
from trundle.robot.clock import Clock
from trundle.robot.errors import InputError, LinkLost, RobotFault
from trundle.robot.pusher import Base, Body, Echoes, Odometry

ABSENCE_S = 0.25  # Of the host. What has piled up since then is too old to act on.
UNHEARD_TICKS = 4  # Fewer than a move takes to give up, or a deaf robot would pass for stuck.
SWITCH_TRIES = 10


class Create2Base(Base):
    period_s = 2 * sensors.FRAME_PERIOD_S
    response_s = 0.15

    def __init__(self, link: Link, clock: Clock, telemetry: Telemetry) -> None:
        self._link = link
        self._clock = clock
        self._telemetry = telemetry
        # Some robots report every mode one too high. The first frame is known to be from Passive.
        self._mode_offset = telemetry.newest[sensors.MODE] - Mode.PASSIVE
        self._enabled = False
        self._read_s = clock.now_s()
        self._unheard_ticks = 0  # Of new speeds, since the robot last showed a change.
        self._doubted_ticks = 0

    def drive(self, speed_m_per_s: float, turn_rad_per_s: float) -> None:
        if not self._enabled:
            return
        swing_m_per_s = turn_rad_per_s * TRACK_M / 2
        left = commands.wheel_speed((speed_m_per_s - swing_m_per_s) * MM_PER_M)
        right = commands.wheel_speed((speed_m_per_s + swing_m_per_s) * MM_PER_M)
        self._link.send(commands.drive_direct(left, right))
        self._unheard_ticks += (left, right) != self._telemetry.requested_mm_per_s
        self._doubted_ticks = self._doubted_ticks + 1 if self._in_doubt else 0

    def odometry(self) -> Odometry:
        self._listen()
        odometry = self._telemetry.odometry()
        return odometry._replace(moving=odometry.moving or self._in_doubt)

    def echoes(self) -> Echoes:
        return self._telemetry.echoes()

    def enable(self) -> None:
        self._listen()
        if self._telemetry.newest[sensors.CHARGERS]:
            raise RobotFault("the robot is on its charger. Take it off the dock, or unplug it.")
        if not self._switch_to(Mode.SAFE, commands.SAFE):
            raise RobotFault(f"the robot did not enter Safe mode: {_why(self._telemetry.newest)}")
        self._enabled = True

    def disable(self) -> None:
        self._enabled = False
        confirm_off(
            lambda: self._switch_to(Mode.PASSIVE, commands.START),
            "It has no watchdog. Lift it up, which stops its wheels.",
        )

    def close(self) -> None:
        self._link.close()

    def health(self) -> dict[str, float]:
        telemetry = self._telemetry
        return self._link.health(telemetry.newest_s) | {"battery_v": telemetry.battery_v}

    @property
    def _in_doubt(self) -> bool:
        return self._enabled and self._unheard_ticks >= UNHEARD_TICKS

    def _mode(self, frame: Packets) -> int:
        return frame[sensors.MODE] - self._mode_offset

    def _add(self, frames: list[Packets]) -> list[Packets]:
        heard = self._telemetry.requested_mm_per_s
        self._read_s = self._clock.now_s()
        self._telemetry.add(frames, self._read_s)
        if self._telemetry.requested_mm_per_s != heard:
            self._unheard_ticks = 0
        return frames

    def _listen(self) -> None:
        """Read, and raise if the robot has fallen silent, left Safe mode or stopped hearing us."""
        frames = self._link.receive()
        absent = self._clock.now_s() - self._read_s > ABSENCE_S
        fresh = self._link.await_frames() if absent else []
        frames = self._add(frames + fresh)
        if (absent and not fresh) or self._read_s - self._telemetry.newest_s > SILENCE_S:
            raise LinkLost(
                f"the robot has sent nothing valid for {SILENCE_S:g} s. It may have restarted or "
                "gone to sleep. Press Clean once, and check its battery and the cable."
            )
        for frame in frames if self._enabled else ():
            if self._mode(frame) != Mode.SAFE:
                self._enabled = False
                raise RobotFault(f"the robot left Safe mode: {_why(frame)}")
        if self._in_doubt and self._doubted_ticks * self.period_s > SILENCE_S:
            raise LinkLost(
                "the robot no longer follows commands, though its frames still arrive. "
                "Check the cable and its plugs."
            )

    def _switch_to(self, mode: Mode, command: bytes) -> bool:
        """Repeat a stop and a change of mode until the robot shows both. Return whether it did."""
        self._unheard_ticks = 0
        for _ in range(SWITCH_TRIES):
            self._link.stop()
            self._link.send_settled(command, commands.STOP_BYTES)
            self._add(self._link.receive())  # These may be from before the command.
            if not (frames := self._add(self._link.await_frames() or self._restart_stream())):
                return False
            if self._mode(frames[-1]) == mode:
                return True
        return False

    def _restart_stream(self) -> list[Packets]:
        """A robot that has restarted has forgotten its stream, and zeroed its encoders."""
        self._link.send(commands.stream(sensors.STREAMED))
        if frames := self._link.await_frames():
            self._telemetry.newest = frames[0]
        return frames


def connect(port: Port, body: Body, clock: Clock, settings: Create2Settings) -> Create2Base:
    """Open a session in Passive mode. The base then owns `port`."""
    _check_body(body)
    link = Link(port, clock)
    with link.closed_on_failure():
        first = link.open()
        if first[sensors.MODE] not in (Mode.PASSIVE, Mode.PASSIVE + 1):
            raise RobotFault(
                f"expected the robot in Passive mode (1), but it reports {first[sensors.MODE]}. "
                "Take its battery out and in again."
            )
    return Create2Base(link, clock, Telemetry(body, settings, first, clock.now_s()))


def _check_body(body: Body) -> None:
    if (len(body.sonars), body.sensor) != (len(sensors.LIGHTS), "light"):
        raise InputError(
            f"the launch file has {len(body.sonars)} sensors of the kind '{body.sensor}', but a "
            "Create 2 has 6 of the kind 'light'. Train and run with the launch file pusher-create2."
        )
    if body.speed_m_per_s * MM_PER_M > commands.TOP_MM_PER_S:
        raise InputError(
            f"a Create 2 cannot drive at {body.speed_m_per_s:g} m/s. "
            f"Set robot.speed_m_per_s to {commands.TOP_MM_PER_S / MM_PER_M:g} or less."
        )


def _why(frame: Packets) -> str:
    if frame[sensors.BUMPS_AND_DROPS] & sensors.WHEEL_DROP_BITS:
        return "a wheel has dropped. Put it on a level floor."
    if frame[sensors.CHARGERS]:
        return "it has met its charger. Take the dock out of the room."
    return (
        "it may have seen a cliff, as it does on black carpet, or a command was lost or damaged. "
        "Move it, and check the cable."
    )
