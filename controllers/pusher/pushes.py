"""How far a box-pusher has moved its boxes, as well as it can tell without seeing them."""

import math
from typing import NamedTuple

import numpy as np

from trundle.controllers.pusher.chart import Chart
from trundle.robot.arrays import Floats, Ints
from trundle.robot.kernel import part
from trundle.robot.pusher import Body

MOST_BOXES = 8  # So many are remembered, and the next takes the place of the first.
X, Y, FOUND_X, FOUND_Y = range(4)  # Where a box was left, and where it was first pushed.
NO_BOX = -1


@part
class Pushes(NamedTuple):
    """A box that stands where one was left is taken to be that one.

    So pushing a box round in a circle, or there and back, gains nothing.
    """

    boxes: Floats
    found: Ints  # How many.
    middle_m: float  # How far ahead of the robot's own the middle of a pushed box is.
    size_m: float

    def clear(self) -> None:
        self.found[0] = 0

    def push(self, pushed_m: float, chart: Chart) -> float:
        """Note a push that has just ended. Return what it added to its box's net distance."""
        boxes, box = self.boxes, self.box_ahead(chart)
        if box == NO_BOX:
            box = self.found[0] % MOST_BOXES
            self.found[0] += 1
            boxes[box, X], boxes[box, Y] = chart.place(self.middle_m - pushed_m, 0.0)
            boxes[box, FOUND_X], boxes[box, FOUND_Y] = boxes[box, X], boxes[box, Y]
        before_m = self.net_m(box)
        boxes[box, X], boxes[box, Y] = chart.place(self.middle_m, 0.0)
        return self.net_m(box) - before_m

    def moved(self, chart: Chart) -> tuple[float, float]:
        """Return how far the box ahead has come, forwards and leftwards; zeros for a new one."""
        box = self.box_ahead(chart)
        if box == NO_BOX:
            return 0.0, 0.0
        ahead_m, left_m = chart.relative(self.boxes[box, FOUND_X], self.boxes[box, FOUND_Y])
        return self.middle_m - ahead_m, -left_m

    def box_ahead(self, chart: Chart) -> int:
        x_m, y_m = chart.place(self.middle_m, 0.0)
        # Any tighter, and a learner passes a box off as new by pushing it from another corner.
        nearest, least_m2 = NO_BOX, (2 * self.size_m) ** 2
        for box in range(min(self.found[0], MOST_BOXES)):
            apart_m2 = (self.boxes[box, X] - x_m) ** 2 + (self.boxes[box, Y] - y_m) ** 2
            if apart_m2 < least_m2:
                nearest, least_m2 = box, apart_m2
        return nearest

    def net_m(self, box: int) -> float:
        row = self.boxes[box]
        return math.sqrt((row[X] - row[FOUND_X]) ** 2 + (row[Y] - row[FOUND_Y]) ** 2)


def pushes(body: Body) -> Pushes:
    size_m = 4 * body.step_m  # No sensor gives a box's size, so this is a guess.
    boxes = np.zeros((MOST_BOXES, FOUND_Y + 1))
    return Pushes(boxes, np.zeros(1, np.int64), body.radius_m + size_m / 2, size_m)
