"""Delay and jitter: the commands that have been sent, and have not yet taken effect."""

import math
from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Floats, Ints
from trundle.robot.kernel import part
from trundle.sim.flaws.settings import Flaws

FIRST, SECOND, LAG = range(3)
LATEST, IN_FORCE = range(2)
ROUNDING = 1e-6  # Of a period. Else 0.06 s would not be three periods of 0.02 s.


@part
class Line(NamedTuple):
    """One command of two numbers is sent as each period begins. It holds until the next arrives.

    Commands keep their order, as on a cable, and may arrive at any time within a period.
    """

    in_flight: Floats  # A ring of commands, each with its delay in periods.
    numbers: Ints  # Of the latest command, and of the one in force.
    rng: np.random.Generator
    period_s: float

    def hold(self, first: float, second: float) -> None:
        """Drop all that is in flight, and put this command in force."""
        self.numbers[LATEST] = self.numbers[IN_FORCE] = 0
        self.in_flight[0, FIRST], self.in_flight[0, SECOND] = first, second

    def send(self, first: float, second: float, delay_s: float, jitter_s: float) -> None:
        if jitter_s:
            delay_s += jitter_s * self.rng.random()
        self.numbers[LATEST] += 1
        ring, row = self.in_flight, self.numbers[LATEST] % len(self.in_flight)
        ring[row, FIRST], ring[row, SECOND], ring[row, LAG] = first, second, delay_s / self.period_s

    def stretch(self, since: float) -> tuple[float, float, float]:
        """Return the command in force at a share of this period, and the share where it ends."""
        ring, numbers, until = self.in_flight, self.numbers, 1.0
        while numbers[IN_FORCE] < numbers[LATEST]:
            coming = numbers[IN_FORCE] + 1
            due = float(coming - numbers[LATEST] + ring[coming % len(ring), LAG])
            if due > since + ROUNDING:
                until = due if due < 1 - ROUNDING else 1.0
                break
            numbers[IN_FORCE] = coming
        row = numbers[IN_FORCE] % len(ring)
        return float(ring[row, FIRST]), float(ring[row, SECOND]), until

    def mean(self) -> tuple[float, float]:
        """Return the mean command over this period. As a speed, it covers the very same way."""
        mean_first = mean_second = since = 0.0
        while since < 1:
            first, second, until = self.stretch(since)
            mean_first += (until - since) * first
            mean_second += (until - since) * second
            since = until
        return mean_first, mean_second


def line(world: Flaws, period_s: float, rng: np.random.Generator) -> Line:
    rows = math.ceil(world.longest_delay_s / period_s) + 2
    return Line(np.zeros((rows, LAG + 1)), np.zeros(2, np.int64), rng, period_s)
