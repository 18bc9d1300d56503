"""How the planar pusher makes a move. Each returns the travel and the turn as they were counted."""

import math
from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Floats, Scratch
from trundle.robot.kernel import large_kernel, part
from trundle.robot.pusher import Body
from trundle.robot.pusher.steering import Axis, Headway, axes
from trundle.sim.fast.pusher.chassis import Chassis
from trundle.sim.flaws.draws import Draws
from trundle.sim.pusher.base import TICK_S, Drivetrain, drivetrain, response_s
from trundle.sim.pusher.floor import Floor
from trundle.sim.pusher.room import AT, DriveFlaws, Room

SPEED, COMMANDED = range(2)


@part
class WholeMoves(NamedTuple):
    """Motors that do at once as they are told end each move on its goal, so it takes one step."""

    drawn: Floats

    def begin_trial(self) -> None:
        pass

    def make(
        self, chassis: Chassis, floor: Floor, distance_m: float, angle_rad: float
    ) -> tuple[float, float]:
        grip = 1 - self.drawn[AT.wheel_slip]
        if not distance_m:
            return 0.0, chassis.turn(floor.rects, floor.pose, grip * angle_rad) / grip
        made_m = chassis.advance(floor.rects, floor.pose, grip * distance_m)
        floor.track()
        return made_m / grip, 0.0


@part
class SteeredMoves(NamedTuple):
    """Tick by tick, as a robot steers. So a move may overshoot, fall short or outlast its turn."""

    drivetrain: Drivetrain
    straight: Axis
    turning: Axis
    setpoints: Scratch  # The latest speed, and the way commanded in this move.

    def begin_trial(self) -> None:
        self.drivetrain.line.hold(0.0, 0.0)

    def make(
        self, chassis: Chassis, floor: Floor, distance_m: float, angle_rad: float
    ) -> tuple[float, float]:
        axis, goal = self.straight if distance_m else self.turning, abs(distance_m + angle_rad)
        self.setpoints[SPEED] = self.setpoints[COMMANDED] = 0.0
        ahead, left, start = distance_m / goal, angle_rad / goal, self.drivetrain.counted()
        move = _Move(self, chassis, floor.rects, floor.pose, axis, ahead, left, start)
        axis.steer(move, goal)
        axis.stop(move)
        floor.track()
        return move.counted()


@part
class _Move(NamedTuple):
    """A `Motion` of the chassis, through the drivetrain."""

    moves: SteeredMoves
    chassis: Chassis
    rects: Floats
    pose: Floats
    axis: Axis
    ahead: float  # Its direction: 1 and 0, or 0 and 1 or -1.
    left: float
    start: tuple[float, float]

    def tick(self, speed: float) -> Headway:
        return _tick(self, speed)

    def counted(self) -> tuple[float, float]:
        travel_m, heading_rad = self.moves.drivetrain.counted()
        return travel_m - self.start[0], heading_rad - self.start[1]


@large_kernel
def _tick(move: _Move, speed: float) -> Headway:
    wheels, setpoints, axis = move.moves.drivetrain, move.moves.setpoints, move.axis
    setpoints[SPEED] = speed = min(speed, setpoints[SPEED] + axis.acceleration * axis.period_s)
    setpoints[COMMANDED] += speed * axis.period_s
    speed_m_per_s, turn_rad_per_s = wheels.speeds(move.ahead * speed, move.left * speed)
    made_m = turned_rad = 0.0
    if turn_rad_per_s:
        turned_rad = move.chassis.turn(move.rects, move.pose, turn_rad_per_s * axis.period_s)
    if speed_m_per_s:
        made_m = move.chassis.advance(move.rects, move.pose, speed_m_per_s * axis.period_s)
    wheels.tally(made_m, turned_rad)
    if axis.timed:
        return Headway(setpoints[COMMANDED], False, False, False)
    travel_m, turn_rad = move.counted()
    moving = math.fabs(made_m) + math.fabs(turned_rad) > 0
    return Headway(move.ahead * travel_m + move.left * turn_rad, moving, False, False)


def moves(body: Body, room: Room, draws: Draws) -> WholeMoves | SteeredMoves:
    if not room.differs_from(DriveFlaws()):
        return WholeMoves(draws.view)
    wheels = drivetrain(body, room, draws, TICK_S)
    return SteeredMoves(wheels, *axes(body, TICK_S, response_s(body, room, TICK_S)), np.zeros(2))
