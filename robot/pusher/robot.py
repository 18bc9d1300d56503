"""The box-pusher above any base: moves in, readings out."""

import math
from typing import Any

from trundle.robot.clock import Clock
from trundle.robot.errors import RobotFault
from trundle.robot.interface import checked_action
from trundle.robot.limits import Limits
from trundle.robot.paced import PacedRobot
from trundle.robot.pusher.base import Base, Echoes, Scene
from trundle.robot.pusher.body import Body
from trundle.robot.pusher.progress import Progress, progress
from trundle.robot.pusher.reading import FORWARD, NO_MOVE, TURNS_RAD, Move, Reading, is_stuck
from trundle.robot.pusher.spinning import Spinning
from trundle.robot.pusher.stalls import Stalls
from trundle.robot.pusher.wheels import Wheels

SWEEP_TIMEOUT_S = 3.0


class PusherRobot(PacedRobot[Reading]):
    """Carries out each move, then waits for sonar ranges taken after it.

    Without a `scene` the robot is in a real room: it is never put anywhere, and the boxes' path is
    estimated as the distance driven with BUMP on. Without encoders there is no such estimate.
    """

    def __init__(
        self,
        base: Base,
        body: Body,
        clock: Clock,
        scene: Scene | None = None,
        limits: Limits | None = None,
    ) -> None:
        super().__init__(base, clock, base.period_s)
        self._base = base
        self._body = body
        self._scene = scene
        self._gates = body.gates()
        self._in_real_room = limits is not None and scene is None
        self._witness = _witness(body, self._in_real_room)
        self._stalls = Stalls(body, base.period_s)
        self._wheels = Wheels(base, body, self._pacer, limits, self._check_tick)
        self._most_winding_rad = math.radians(limits.net_rotation_deg) if limits else math.inf
        self._limits = limits
        wound_rad = math.radians(limits.wound_deg) if limits else 0.0
        self._unwound_rad = self._wheels.odometry.heading_rad - wound_rad
        self._reading: Reading | None = None
        self._pushed_m = 0.0

    def drive(self, speed_m_per_s: float, turn_rad_per_s: float) -> None:
        """Drive freely for one tick, within the body's speeds and the limits."""
        self._powered(self._drive, speed_m_per_s, turn_rad_per_s)

    def read(self) -> Reading:
        return self._reading or self.reset()

    def measures(self) -> tuple[float, float]:
        if self._scene:
            return self._scene.measures()
        return self._pushed_m if self._body.encoders else math.nan, math.nan

    def health(self) -> dict[str, float]:
        cable = {"wound_deg": round(math.degrees(self._wound_rad()))} if self._limits else {}
        return super().health() | cable

    def _reset(self) -> Reading:
        if not self.armed:
            self._pacer.restart()
        if self._scene:
            self._scene.lay_out()
        self._pushed_m = 0.0
        self._wheels.stop()
        return self._sense(NO_MOVE, stuck=False, travel_m=0.0, turn_rad=0.0)

    def _step(self, action: Any) -> Reading:
        move = checked_action(action, len(Move))
        self._wheels.check_battery()
        heading_rad = self._wheels.odometry.heading_rad
        if move == FORWARD:
            travel_m = self._wheels.forward(self._body.step_m)
            stuck = is_stuck(travel_m, self._body.step_m)
        else:
            angle_rad = self._sparing_the_cable(TURNS_RAD[move])
            travel_m, stuck = 0.0, is_stuck(self._wheels.turn(angle_rad), angle_rad)
        was_touching = self._reading is not None and self._reading.bump
        turn_rad = math.remainder(self._wheels.odometry.heading_rad - heading_rad, math.tau)
        reading = self._sense(move, stuck, travel_m, turn_rad)
        if self._scene:
            self._scene.track()
        elif was_touching and reading.bump and not reading.stuck:
            self._pushed_m += travel_m
        if self._in_real_room:  # A simulator frees the robot at the next trial.
            self._stalls.check_move(reading)
        return reading

    def _drive(self, speed_m_per_s: float, turn_rad_per_s: float) -> None:
        self._wheels.check_battery()
        wound_rad = self._wound_rad()
        if abs(wound_rad) >= self._most_winding_rad and wound_rad * turn_rad_per_s > 0:
            raise RobotFault("the cable is wound to limits.net_rotation_deg. Turn the other way.")
        before = self._wheels.odometry
        self._wheels.tick(speed_m_per_s, turn_rad_per_s)
        if self._body.encoders:
            self._stalls.check_wheels(self._wheels.speeds, before, self._wheels.odometry)
        else:
            touching = self._reading_of(self._base.echoes(), NO_MOVE, False, 0.0).bump
            self._stalls.check_contact(touching and speed_m_per_s > 0)

    def _wound_rad(self) -> float:
        return self._wheels.odometry.heading_rad - self._unwound_rad

    def _sparing_the_cable(self, angle_rad: float) -> float:
        """Reach the same heading the long way round, if the short way winds the cable too far."""
        winding_rad = self._wound_rad() + angle_rad
        if abs(winding_rad) > self._most_winding_rad and winding_rad * angle_rad > 0:
            return angle_rad - math.copysign(math.tau, angle_rad)
        return angle_rad

    def _sense(self, move: int, stuck: bool, travel_m: float, turn_rad: float) -> Reading:
        reading = self._reading_of(self._fresh_echoes(), move, stuck, travel_m)
        reading = reading._replace(turn_rad=turn_rad)
        if self._witness and self._witness.is_stuck(reading):
            reading = reading._replace(stuck=True)
        self._reading = reading
        return reading

    def _reading_of(self, echoes: Echoes, move: int, stuck: bool, travel_m: float) -> Reading:
        _, ranges_m, bumper = echoes
        if len(ranges_m) != len(self._body.sonars):
            raise RobotFault(
                f"the robot gave {len(ranges_m)} ranges, but robot.sonars lists "
                f"{len(self._body.sonars)}. List the sonars that it has."
            )
        if not all(range_m >= 0 for range_m in ranges_m):  # Also catches NaN.
            raise RobotFault(f"the sonars gave impossible ranges, {ranges_m}. Check their wiring.")
        return self._gates.reading(self._body.in_slots(ranges_m), bumper, stuck, move, travel_m)

    def _fresh_echoes(self) -> Echoes:
        at_rest_s = self._wheels.odometry.time_s
        for _ in range(math.ceil(SWEEP_TIMEOUT_S / self._base.period_s)):
            echoes = self._base.echoes()
            if echoes.oldest_s >= at_rest_s:
                return echoes
            self._wheels.tick()
        raise RobotFault(
            f"a sonar has not reported for {SWEEP_TIMEOUT_S:g} s. "
            "Check that the front array is fitted, plugged in and switched on."
        )

    def _idle(self) -> None:
        self._pacer.restart()
        self._wheels.tick()

    def _enable(self) -> None:
        self._wheels.forget_speeds()
        self._stalls.forget()
        self._idle()
        self._wheels.check_battery()
        self._base.enable()
        self._pacer.restart()


def _witness(body: Body, in_real_room: bool) -> Progress | Spinning | None:
    """Return what finds STUCK in the ranges. Simulated wheels never spin, so they need none."""
    if not body.encoders:
        return progress(body)
    return Spinning(body) if in_real_room else None
