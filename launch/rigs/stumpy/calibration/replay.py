"""Gives logged moves to the simulator's own model."""

from typing import NamedTuple

from trundle.robot.arrays import Floats, Ints
from trundle.robot.kernel import part
from trundle.sim.fast.stumpy.dragging import FlawedStumpy
from trundle.sim.fast.stumpy.kinematic import POSE


@part
class Replay(NamedTuple):
    model: FlawedStumpy

    def run(self, poses: Ints, moves: Ints, travels_m: Floats) -> None:
        """Make each move. The robot is first set down in its pose, unless that is negative."""
        model = self.model
        for n in range(len(moves)):
            if poses[n] >= 0:
                model.latest[POSE] = poses[n]
                model.body.place(model.flaws.begin_trial(model.between(poses[n], poses[n], 0.0)))
            travels_m[n] = model.step(moves[n]).travel_m
