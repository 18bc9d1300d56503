"""Keeps a network from diverging and, if it does, stops with the weights from before."""

from typing import NamedTuple

import numpy as np

from trundle.controllers.learning.generalising.neural import Neural
from trundle.controllers.learning.learner import Learner, Step
from trundle.controllers.learning.network import ScratchSingles, Singles
from trundle.robot.arrays import Ints, Scratch
from trundle.robot.errors import InputError
from trundle.robot.kernel import kernel, part

SOUND, DIVERGED = 2, 10  # Times the greatest value that the rewards allow.
PROBATION = 1000  # Updates in a row with sound values, after which the weights count as good.


@part
class Watched(NamedTuple):
    """No true value lies outside what the rewards so far could add up to.

    Targets are held to that range, so that overestimates cannot feed on themselves. Outputs far
    beyond it show divergence, long before anything overflows. So does a last hidden layer that has
    fallen silent: steps that are far too long kill rectified units, and then nothing is learned.
    """

    learner: Learner
    possible: Scratch  # The store's own array, which the store saves.
    hidden: ScratchSingles  # Likewise.
    outputs: ScratchSingles  # Likewise.
    live: tuple[Singles, ...]  # Likewise: its weights, and all that is about to change them.
    good: Singles  # A copy of each of those.
    wait: Ints  # Sound updates until the next copy. At 0, the first update copies a loaded policy.
    silence: Ints  # Updates in a row at which no unit of `hidden` was active.
    gamma: float

    def choose(self, state: int, explore: bool) -> int:
        return self.learner.choose(state, explore)

    def update(self, step: Step) -> None:
        if self.wait[0] == 0:
            self.wait[0] = PROBATION
            for n in range(len(self.live)):
                _copy(self.live[n], self.good[n])
        for_ever = step.reward if step.failed else step.reward / (1 - self.gamma)
        least, most = min(self.possible[0], for_ever), max(self.possible[1], for_ever)
        self.possible[0], self.possible[1] = least, most
        self.learner.update(step)
        self.wait[0] -= 1
        size = max(-least, most, 1.0)  # Adam's steps are no smaller for small rewards.
        for output in self.outputs:
            if not abs(output) <= SOUND * size:  # Also true of NaN.
                self.wait[0] = PROBATION
            if not abs(output) <= DIVERGED * size:
                self.give_up()
        self.check_alive()

    def check_alive(self) -> None:
        for activity in self.hidden:
            if activity > 0:
                self.silence[0] = 0
                return
        self.wait[0] = PROBATION
        self.silence[0] += 1
        if self.silence[0] >= PROBATION:
            self.give_up()

    def give_up(self) -> None:
        self.silence[0] = 0
        for n in range(len(self.live)):
            _copy(self.good[n], self.live[n])
        raise InputError(
            "the network diverged, so training has stopped, and the policy holds its last "
            "good weights. Lower controller.alpha, and go on with --from or --resume."
        )


@kernel
def _copy(source: Singles, target: Singles) -> None:
    for row in range(source.shape[0]):
        for unit in range(source.shape[1]):
            target[row, unit] = source[row, unit]


def watched(learner: Learner, store: Neural, gamma: float) -> Watched:
    live = store.network.weights, store.gradient, store.adam.mean_gradient, store.adam.mean_square
    layers = store.network.second, store.network.outputs
    wait, silence = np.zeros(1, np.int64), np.zeros(1, np.int64)
    return Watched(learner, store.possible, *layers, live, np.array(live), wait, silence, gamma)
