"""A box-pusher's motors, tyres and encoders, between its setpoints and any simulator's wheels."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Floats
from trundle.robot.kernel import part
from trundle.robot.pusher import Base, Body, Odometry
from trundle.sim.flaws.delay import Line, line
from trundle.sim.flaws.draws import Draws
from trundle.sim.flaws.transducers import in_steps, motor_output
from trundle.sim.pusher.floor import Floor
from trundle.sim.pusher.room import AT, DriveFlaws, Room

TICK_S = 0.1  # Of a simulated base that is not behind an emulator.
HALF_TRACK_PER_RADIUS = 0.8


@part
class Drivetrain(NamedTuple):
    """One tick is `speeds`, the simulator's motion, then `tally`."""

    drawn: Floats
    line: Line
    rolled_m: Floats  # By the left wheel and the right.
    half_track_m: float

    def speeds(self, speed_m_per_s: float, turn_rad_per_s: float) -> tuple[float, float]:
        """Send a setpoint. Return the speed and the turn over the floor in this tick."""
        drawn, swing_m_per_s = self.drawn, turn_rad_per_s * self.half_track_m
        gain, dead_band = drawn[AT.motor_gain], drawn[AT.dead_band_m_per_s]
        left = motor_output(speed_m_per_s - swing_m_per_s, gain, dead_band)
        right = motor_output(speed_m_per_s + swing_m_per_s, gain, dead_band)
        self.line.send(left, right, drawn[AT.delay_s], drawn[AT.jitter_s])
        left, right = self.line.mean()
        return self.of_body(left * self.grip(), right * self.grip())

    def tally(self, made_m: float, turned_rad: float) -> None:
        swing_m = turned_rad * self.half_track_m
        self.rolled_m[0] += (made_m - swing_m) / self.grip()
        self.rolled_m[1] += (made_m + swing_m) / self.grip()

    def counted(self) -> tuple[float, float]:
        """Return the travel and the heading, as the encoders have them."""
        step_m = self.drawn[AT.encoder_step_m]
        return self.of_body(in_steps(self.rolled_m[0], step_m), in_steps(self.rolled_m[1], step_m))

    def grip(self) -> float:
        return float(1 - self.drawn[AT.wheel_slip])

    def of_body(self, left: float, right: float) -> tuple[float, float]:
        return float(left + right) / 2, float(right - left) / (2 * self.half_track_m)


def drivetrain(body: Body, room: Room, draws: Draws, period_s: float) -> Drivetrain:
    half_track_m = HALF_TRACK_PER_RADIUS * body.radius_m
    return Drivetrain(draws.view, line(room, period_s, draws.rng), np.zeros(2), half_track_m)


def response_s(body: Body, room: Room, period_s: float) -> float:
    """Unless the body says how it is steered, allow for the delay as a driver would."""
    return period_s if body.response_s else max(period_s, 2 * room.longest_delay_s)


class SimulatedBase(Base):
    """A base and its `Scene`, in any simulator."""

    def __init__(self, body: Body, room: Room, floor: Floor, draws: Draws, period_s: float) -> None:
        self.period_s, self.response_s = period_s, response_s(body, room, period_s)
        self.floor = floor
        self.draws = draws
        self._drivetrain = drivetrain(body, room, draws, period_s)
        self._flawed = room.differs_from(DriveFlaws()) or bool(room.wheel_slip)
        self._has_encoders = body.encoders
        self._counted = Odometry(0.0, 0.0, 0.0, moving=False)  # The truth, at the last `tally`.

    def drive(self, speed_m_per_s: float, turn_rad_per_s: float) -> None:
        if not self._flawed:
            self._roll(speed_m_per_s, turn_rad_per_s)
            return
        self._roll(*self._drivetrain.speeds(speed_m_per_s, turn_rad_per_s))
        before, now = self._counted, self._true_odometry()
        self._drivetrain.tally(now.travel_m - before.travel_m, now.heading_rad - before.heading_rad)
        self._counted = now

    def odometry(self) -> Odometry:
        if not self._flawed:
            return self._true_odometry()
        moving = self._counted.moving and self._has_encoders  # Nothing else could tell.
        return Odometry(self._counted.time_s, *self._drivetrain.counted(), moving)

    def disable(self) -> None:
        self._drivetrain.line.hold(0.0, 0.0)

    def lay_out(self) -> None:
        self.floor.lay_out()
        self.redraw()

    def redraw(self) -> None:
        """Draw the next trial's flaws and masses, and move nothing."""
        self.draws.draw()
        self._drivetrain.line.hold(0.0, 0.0)

    def track(self) -> None:
        self.floor.track()

    def measures(self) -> tuple[float, float]:
        return self.floor.measures()

    @abstractmethod
    def _roll(self, speed_m_per_s: float, turn_rad_per_s: float) -> None:
        """Move over the floor for one period, as far as obstacles allow."""

    @abstractmethod
    def _true_odometry(self) -> Odometry: ...
