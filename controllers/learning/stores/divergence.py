"""Keeps a network from diverging and, if it does, stops with the weights from before."""

from typing import NamedTuple

from trundle.controllers.learning.last_good import LastGood
from trundle.controllers.learning.learner import Learner, Step
from trundle.controllers.learning.network import ScratchSingles
from trundle.robot.arrays import Ints, Scratch
from trundle.robot.kernel import part

SOUND, DIVERGED = 2, 10  # Times the greatest value that the rewards allow.
LONGEST_SILENCE = 1000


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
    last_good: LastGood
    silence: Ints  # Updates in a row at which no unit of `hidden` was active.
    gamma: float

    def choose(self, state: int, explore: bool) -> int:
        return self.learner.choose(state, explore)

    def update(self, step: Step) -> None:
        self.last_good.before_update()
        for_ever = step.reward if step.failed else step.reward / (1 - self.gamma)
        least, most = min(self.possible[0], for_ever), max(self.possible[1], for_ever)
        self.possible[0], self.possible[1] = least, most
        self.learner.update(step)
        size = max(-least, most, 1.0)  # Adam's steps are no smaller for small rewards.
        sound = self.is_active()
        self.silence[0] = 0 if sound else self.silence[0] + 1
        diverged = self.silence[0] >= LONGEST_SILENCE
        for output in self.outputs:
            sound = sound and abs(output) <= SOUND * size
            diverged = diverged or not abs(output) <= DIVERGED * size  # Also true of NaN.
        if diverged:
            self.silence[0] = 0
        self.last_good.after_update(sound, diverged)

    def is_active(self) -> bool:
        active = False
        for activity in self.hidden:
            active = active or activity > 0
        return active
