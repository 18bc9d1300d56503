"""The box-pusher in the plane, one whole decision at a time."""

import math
from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Floats
from trundle.robot.kernel import part
from trundle.robot.pusher import Body, Reading
from trundle.robot.pusher.progress import Progress
from trundle.robot.pusher.reading import FORWARD, NO_MOVE, TURNS_RAD, Gates, is_stuck
from trundle.sim.fast.pusher.chassis import Chassis
from trundle.sim.fast.pusher.contact import contacts
from trundle.sim.fast.pusher.moves import SteeredMoves, WholeMoves, moves
from trundle.sim.fast.pusher.sonar import SonarRing, sonar_ring
from trundle.sim.flaws.draws import Draws, draws
from trundle.sim.pusher.echoes import echo_flaws
from trundle.sim.pusher.floor import Floor, plan
from trundle.sim.pusher.room import AT, Room

ACTION, STUCK, TRAVEL_M, TURN_RAD = range(4)


@part
class PlanarPusher(NamedTuple):
    floor: Floor
    draws: Draws
    chassis: Chassis
    moves: WholeMoves | SteeredMoves
    sonars: SonarRing
    gates: Gates
    last_move: Floats
    step_m: float

    def reset(self) -> Reading:
        self.floor.lay_out()
        self.draws.draw()
        self.moves.begin_trial()
        self.remember(NO_MOVE, False, 0.0, 0.0)
        return self.sweep()

    def step(self, action: int) -> Reading:
        distance_m, angle_rad = self.step_m if action == FORWARD else 0.0, TURNS_RAD[action]
        travel_m, turn_rad = self.moves.make(self.chassis, self.floor, distance_m, angle_rad)
        if action == FORWARD:
            self.remember(action, is_stuck(travel_m, distance_m), travel_m, turn_rad)
        else:
            self.remember(action, is_stuck(turn_rad, angle_rad), 0.0, turn_rad)
        return self.sweep()

    def sweep(self) -> Reading:
        self.sonars.flaws.draw()
        return self.read()

    def read(self) -> Reading:
        ranges_m, bumper = self.sense()
        last = self.last_move
        return self.gates.reading(
            ranges_m, bumper, bool(last[STUCK]), int(last[ACTION]), last[TRAVEL_M], last[TURN_RAD]
        )

    def measures(self) -> tuple[float, float]:
        return self.floor.measures()

    def advance(self, distance_m: float) -> float:
        return self.chassis.advance(self.floor.rects, self.floor.pose, distance_m)

    def turn(self, angle_rad: float) -> float:
        return self.chassis.turn(self.floor.rects, self.floor.pose, angle_rad)

    def sense(self) -> tuple[tuple[float, ...], bool]:
        rects, pose = self.floor.rects, self.floor.pose
        return self.sonars.ranges_m(rects, pose), self.chassis.bumper(rects, pose)

    def remember(self, action: int, stuck: bool, travel_m: float, turn_rad: float) -> None:
        last = self.last_move
        last[ACTION], last[STUCK] = action, stuck
        last[TRAVEL_M], last[TURN_RAD] = travel_m, turn_rad


@part
class WithoutEncoders(NamedTuple):
    """The same physics, with only what such a robot can know of its own moves."""

    pusher: PlanarPusher
    progress: Progress

    @property
    def floor(self) -> Floor:
        return self.pusher.floor

    def reset(self) -> Reading:
        return self.judged(self.pusher.reset())

    def step(self, action: int) -> Reading:
        return self.judged(self.pusher.step(action))

    def read(self) -> Reading:
        return self.pusher.read()

    def measures(self) -> tuple[float, float]:
        return self.pusher.measures()

    def judged(self, truth: Reading) -> Reading:
        ranges_m, near_bits, far_bits, bump, _, action, _, _ = truth
        stuck = self.progress.is_stuck(truth)
        travel_m = self.pusher.step_m if action == FORWARD else 0.0
        turn_rad = 0.0 if action == NO_MOVE else TURNS_RAD[action]
        self.pusher.remember(action, stuck, travel_m, turn_rad)
        return Reading(ranges_m, near_bits, far_bits, bump, stuck, action, travel_m, turn_rad)


def planar_pusher(body: Body, room: Room, rng: np.random.Generator) -> PlanarPusher:
    floor, trial = plan(room, body, rng), draws(AT, room, body, rng)
    chassis = Chassis(
        contacts=contacts(len(floor.rects), room.boxes, room.box_size_m),
        drawn=trial.view,
        radius_m=body.radius_m,
        tail_m=body.tail_m,
        # A quarter of a step, and never so far that a small box could be stepped through.
        substep_m=min(body.step_m / 4, body.radius_m / 4, room.box_size_m / 8),
        drive_force_n=body.drive_force_n,
        bump_arc_cos=math.cos(math.radians(body.bump_arc_deg)),
    )
    return PlanarPusher(
        floor=floor,
        draws=trial,
        chassis=chassis,
        moves=moves(body, room, trial),
        sonars=sonar_ring(body, room, len(floor.rects), echo_flaws(body, trial)),
        gates=body.gates(),
        last_move=np.zeros(4),
        step_m=body.step_m,
    )
