"""Where everything stands in a room. Every simulator takes its layouts and its score from here."""

import math
from typing import Any, NamedTuple

import numpy as np

from trundle.robot.arrays import Floats, Ints
from trundle.robot.errors import InputError
from trundle.robot.kernel import part
from trundle.robot.pusher import Body
from trundle.sim.pusher.geometry import COS, HALF_X, SIN, X, Y, is_clear, rectangle
from trundle.sim.pusher.room import Room

WALL_THICKNESS_M = 1.0
CLEARANCE_M = 0.02
PLACES_TRIED = 200


@part
class Floor(NamedTuple):
    """The plan of a room. In `rects` the boxes come first, then the obstacles and the walls."""

    rects: Floats
    pose: Floats  # The robot's x, y and heading.
    laid_at: Floats  # Each box's x and y at the start of the trial.
    seen_at: Floats  # The same at the last `track`.
    path_m: Floats
    laid_out: Ints  # 1 once it has been, until `put_back`.
    rng: np.random.Generator
    resets_each_trial: bool
    boxes: int
    half_length_m: float
    half_width_m: float
    wall_margin_m: float
    robot_reach_m: float

    def lay_out(self) -> None:
        """Begin a trial: in random places, clear of each other, or where the last one ended."""
        if self.resets_each_trial or not self.laid_out[0]:
            while not self.try_layout():  # `plan` has made sure that a try often succeeds.
                pass
            self.laid_out[0] = 1
        for box in range(self.boxes):
            for axis in (X, Y):
                self.laid_at[box, axis] = self.seen_at[box, axis] = self.rects[box, axis]
        self.path_m[0] = 0.0

    def put_back(self) -> None:
        """Have the next trial begin from a fresh layout, as a person would."""
        self.laid_out[0] = 0

    def track(self) -> None:
        """Add what the boxes moved since the last call to their path."""
        for box in range(self.boxes):
            self.path_m[0] += self.distance_from(self.seen_at, box)
            self.seen_at[box, X], self.seen_at[box, Y] = self.rects[box, X], self.rects[box, Y]

    def measures(self) -> tuple[float, float]:
        """Return the boxes' path, and their distance from where they were laid, in metres."""
        net_m = 0.0
        for box in range(self.boxes):
            net_m += self.distance_from(self.laid_at, box)
        return self.path_m[0], net_m

    def distance_from(self, places: Floats, box: int) -> float:
        x, y = self.rects[box, X] - places[box, X], self.rects[box, Y] - places[box, Y]
        return math.sqrt(x * x + y * y)

    def try_layout(self) -> bool:
        for box in range(self.boxes):
            half_diagonal_m = math.sqrt(2) * self.rects[box, HALF_X]
            found, x, y, angle = self.find_place(box, half_diagonal_m, self.wall_margin_m)
            if not found:
                return False
            self.rects[box, X], self.rects[box, Y] = x, y
            self.rects[box, COS], self.rects[box, SIN] = math.cos(angle), math.sin(angle)
        found, x, y, angle = self.find_place(self.boxes, self.robot_reach_m, self.robot_reach_m)
        self.pose[0], self.pose[1], self.pose[2] = x, y, angle
        return found

    def find_place(
        self, boxes_laid: int, radius_m: float, margin_m: float
    ) -> tuple[bool, float, float, float]:
        rects, radius_m = self.rects, radius_m + CLEARANCE_M
        for _ in range(PLACES_TRIED):
            x = (2 * self.rng.random() - 1) * (self.half_length_m - margin_m)
            y = (2 * self.rng.random() - 1) * (self.half_width_m - margin_m)
            clear_of_boxes = is_clear(rects, 0, boxes_laid, x, y, radius_m)
            if clear_of_boxes and is_clear(rects, self.boxes, len(rects), x, y, radius_m):
                return True, x, y, (2 * self.rng.random() - 1) * math.pi
        return False, 0.0, 0.0, 0.0


def plan(room: Room, body: Body, rng: np.random.Generator) -> Floor:
    """Return the floor of a room, not yet laid out. Refuse a room that is too crowded."""
    trial = _empty_floor(room, body, np.random.default_rng(0))
    margin_m = max(room.wall_margin_m if room.boxes else 0, trial.robot_reach_m)
    roomy = 2 * margin_m <= min(room.length_m, room.width_m)
    # Two successes in a few tries each: a room that only luck can fill would stall a run later.
    if not (roomy and all(any(trial.try_layout() for _ in range(4)) for _ in range(2))):
        raise InputError(
            f"{room.boxes} boxes of {room.box_size_m:g} m, kept {room.wall_margin_m:g} m from the "
            f"walls, and a robot {2 * trial.robot_reach_m:.2g} m across do not fit a room of "
            f"{room.length_m:g} x {room.width_m:g} m with {len(room.obstacles)} obstacles. Lower "
            "world.boxes, world.box_size_m or world.wall_margin_m, or enlarge the room."
        )
    return _empty_floor(room, body, rng)


def places(floor: Floor) -> dict[str, Any]:
    """Return the x, y and angle of the robot and of each box."""
    boxes = floor.rects[: floor.boxes].tolist()
    return {
        "robot": floor.pose.tolist(),
        "boxes": [[box[X], box[Y], math.atan2(box[SIN], box[COS])] for box in boxes],
    }


def _empty_floor(room: Room, body: Body, rng: np.random.Generator) -> Floor:
    length_m, width_m, thick_m = room.length_m, room.width_m, WALL_THICKNESS_M
    rects = [rectangle(0, 0, 0, room.box_size_m, room.box_size_m)] * room.boxes
    rects += [
        rectangle(
            block.x_m, block.y_m, math.radians(block.angle_deg), block.length_m, block.width_m
        )
        for block in room.obstacles
    ]
    for side in (-1, 1):
        rects.append(rectangle(side * (length_m + thick_m) / 2, 0, 0, thick_m, width_m + thick_m))
        rects.append(rectangle(0, side * (width_m + thick_m) / 2, 0, length_m + thick_m, thick_m))
    return Floor(
        rects=np.array(rects),
        pose=np.zeros(3),
        laid_at=np.zeros((room.boxes, 2)),
        seen_at=np.zeros((room.boxes, 2)),
        path_m=np.zeros(1),
        laid_out=np.zeros(1, np.int64),
        rng=rng,
        resets_each_trial=room.resets == "each-trial",
        boxes=room.boxes,
        half_length_m=length_m / 2,
        half_width_m=width_m / 2,
        wall_margin_m=room.wall_margin_m,
        robot_reach_m=body.radius_m + body.tail_m,
    )
