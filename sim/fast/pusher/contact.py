"""Quasi-static pushing: how boxes slide, turn and jam when the robot moves a little.

Boxes have no momentum. Each gives way in proportion to the push on it, with rotation weighted by
the ellipsoidal limit surface of a square on the floor. Contacts have Coulomb friction and are
solved together by projected Gauss-Seidel. Impulses are in metres: the slide that they would give
one free box.
"""

import math
from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Floats, Scratch, ScratchInts
from trundle.robot.kernel import part
from trundle.robot.pusher.frames import rotated
from trundle.sim.pusher.geometry import COS, HALF_X, SIN, X, Y, corner, distance_to, is_within

MEAN_RADIUS_PER_SIDE = 0.3826  # Of a square: (sqrt 2 + asinh 1) / 6.
MOST_CONTACTS = 64
SWEEPS = 12
SLOP_M = 0.001  # Overlap that is let stand, so that resting contacts do not push.
CORNER_RADIUS_M = 0.003  # Between sharp corners, two boxes in line would meet on no face.
TURN = 2  # The column of a motion after X and Y.

# The columns of a contact. Its normal points from body B to body A.
A, B, GAP, NORMAL_X, NORMAL_Y, ARM_A_X, ARM_A_Y, ARM_B_X, ARM_B_Y, PUSH, RUB = range(11)


@part
class Contacts(NamedTuple):
    """The contacts of one small step. Bodies are numbered as `rects`; the robot comes last."""

    rows: Scratch
    used: ScratchInts  # How many rows.
    motions: Scratch  # Of each body, in this step.
    reached: ScratchInts  # The boxes that the push may reach, in the order found, and how many.
    boxes: int
    turn_mobility: float  # Turn per unit of torque, for a slide of one per unit of force.

    def clear(self, move_x: float, move_y: float) -> None:
        """Begin a step in which the robot moves by this much."""
        for k in range(self.reached[-1]):
            box = self.reached[k]
            self.motions[box, X] = self.motions[box, Y] = self.motions[box, TURN] = 0.0
        self.used[0] = self.reached[-1] = 0
        self.motions[-1, X], self.motions[-1, Y] = move_x, move_y

    def touch(
        self, rects: Floats, a: int, b: int, x: float, y: float, radius: float, reach: float
    ) -> None:
        """Add the contact of a disc or corner of body `a` with rectangle `b`, if within reach."""
        if not is_within(rects, b, x, y, radius + reach) or self.used[0] == MOST_CONTACTS:
            return
        distance, normal_x, normal_y = distance_to(rects, b, x, y)
        x, y = x - radius * normal_x, y - radius * normal_y
        rows, row = self.rows, self.used[0]
        self.used[0] += 1
        rows[row, A], rows[row, B], rows[row, PUSH], rows[row, RUB] = a, b, 0.0, 0.0
        gap = distance - radius
        rows[row, GAP] = gap if gap > 0 else min(gap + SLOP_M, 0.0)
        rows[row, NORMAL_X], rows[row, NORMAL_Y] = normal_x, normal_y
        for body, arm in ((a, ARM_A_X), (b, ARM_B_X)):
            rows[row, arm] = rows[row, arm + 1] = 0.0
            if body < self.boxes:
                rows[row, arm], rows[row, arm + 1] = x - rects[body, X], y - rects[body, Y]
                self.reach(body)

    def reach(self, box: int) -> None:
        if self.rank(box) == self.reached[-1]:
            self.reached[self.reached[-1]] = box
            self.reached[-1] += 1

    def rank(self, body: int) -> int:
        """Return a body's place among the boxes reached, or their number if it is not one."""
        rank = 0
        while rank < self.reached[-1] and self.reached[rank] != body:
            rank += 1
        return rank

    def spread(self, rects: Floats, reach: float) -> None:
        """Add the contacts of every box reached, and of those that they reach in turn."""
        k = 0
        while k < self.reached[-1]:
            box = self.reached[k]
            x, y, radius = rects[box, X], rects[box, Y], math.sqrt(2) * rects[box, HALF_X]
            for other in range(len(rects)):
                if self.rank(other) > k and is_within(rects, other, x, y, radius + reach):
                    for which in range(8):
                        a, b = (box, other) if which < 4 else (other, box)
                        corner_x, corner_y = corner(rects, a, which & 3, CORNER_RADIUS_M)
                        self.touch(rects, a, b, corner_x, corner_y, CORNER_RADIUS_M, reach)
            k += 1

    def solve(self, friction: float, tolerance: float) -> bool:
        """Find the boxes' motions. Return whether they make way for the robot."""
        rows, worst = self.rows, 0.0
        for _ in range(SWEEPS):
            worst = 0.0
            for row in range(self.used[0]):
                x, y = rows[row, NORMAL_X], rows[row, NORMAL_Y]
                overlap = -rows[row, GAP] - self.separation(row, x, y)
                if overlap <= 0 and rows[row, PUSH] == 0:
                    continue
                worst = max(worst, overlap)
                self.correct(row, PUSH, x, y, overlap, 0.0, math.inf)
                grip = friction * rows[row, PUSH]
                self.correct(row, RUB, -y, x, -self.separation(row, -y, x), -grip, grip)
            if worst < tolerance / 8:
                break
        return worst < tolerance

    def separation(self, row: int, x: float, y: float) -> float:
        """Return how far this step moves a contact's A from its B, along a direction."""
        rows, motions = self.rows, self.motions
        a, b = int(rows[row, A]), int(rows[row, B])
        lever_a, lever_b = self.levers(row, x, y)
        slide = (motions[a, X] - motions[b, X]) * x + (motions[a, Y] - motions[b, Y]) * y
        return float(slide + motions[a, TURN] * lever_a - motions[b, TURN] * lever_b)

    def levers(self, row: int, x: float, y: float) -> tuple[float, float]:
        rows = self.rows
        return (
            rows[row, ARM_A_X] * y - rows[row, ARM_A_Y] * x,
            rows[row, ARM_B_X] * y - rows[row, ARM_B_Y] * x,
        )

    def correct(
        self, row: int, column: int, x: float, y: float, error: float, low: float, high: float
    ) -> None:
        """Change one impulse, within its bounds, so as to remove `error` along a direction."""
        rows, motions = self.rows, self.motions
        a, b = int(rows[row, A]), int(rows[row, B])
        free_a, free_b = int(a < self.boxes), int(b < self.boxes)
        lever_a, lever_b = self.levers(row, x, y)
        mobility = free_a + free_b + self.turn_mobility * (lever_a * lever_a + lever_b * lever_b)
        impulse = min(max(rows[row, column] + error / mobility, low), high)
        change, rows[row, column] = impulse - rows[row, column], impulse
        for body, push, lever in ((a, free_a * change, lever_a), (b, -free_b * change, lever_b)):
            motions[body, X] += push * x
            motions[body, Y] += push * y
            motions[body, TURN] += push * lever * self.turn_mobility

    def load(self, ahead_x: float, ahead_y: float) -> float:
        """Return the force against the robot, as a multiple of what slides one box."""
        rows, motions = self.rows, self.motions
        against, largest_squared = 0.0, 1e-18
        for row in range(self.used[0]):
            if rows[row, A] == len(motions) - 1:
                x, y = rotated(
                    rows[row, PUSH], rows[row, RUB], rows[row, NORMAL_X], rows[row, NORMAL_Y]
                )
                against -= x * ahead_x + y * ahead_y
        for k in range(self.reached[-1]):
            box = self.reached[k]
            slide_squared = motions[box, X] ** 2 + motions[box, Y] ** 2
            turn_squared = motions[box, TURN] ** 2 / self.turn_mobility
            largest_squared = max(largest_squared, slide_squared + turn_squared)
        return against / math.sqrt(largest_squared)

    def move_boxes(self, rects: Floats) -> None:
        motions = self.motions
        for k in range(self.reached[-1]):
            box = self.reached[k]
            rects[box, X] += motions[box, X]
            rects[box, Y] += motions[box, Y]
            cos, sin = rotated(rects[box, COS], rects[box, SIN], 1.0, motions[box, TURN])
            length = math.sqrt(cos * cos + sin * sin)
            rects[box, COS], rects[box, SIN] = cos / length, sin / length


def contacts(rects: int, boxes: int, box_size_m: float) -> Contacts:
    return Contacts(
        rows=np.zeros((MOST_CONTACTS, RUB + 1)),
        used=np.zeros(1, np.int64),
        motions=np.zeros((rects + 1, 3)),
        reached=np.zeros(boxes + 1, np.int64),
        boxes=boxes,
        turn_mobility=1 / (MEAN_RADIUS_PER_SIDE * box_size_m) ** 2,
    )
