"""What a network goes back to if it diverges."""

from typing import NamedTuple

import numpy as np

from trundle.controllers.learning.network import Singles
from trundle.robot.arrays import Ints
from trundle.robot.errors import InputError
from trundle.robot.kernel import part

PROBATION = 1000  # Sound updates in a row, after which the weights count as good.


@part
class LastGood(NamedTuple):
    """A network is spoilt well before it is seen to diverge, so only a long sound spell counts."""

    live: tuple[Singles, ...]  # Equally wide. They are the network's own, and it saves them.
    good: Singles  # A copy of all their rows.
    wait: Ints  # Sound updates until the next copy. At 0, the first update copies a loaded policy.

    def before_update(self) -> None:
        if self.wait[0] == 0:
            self.wait[0] = PROBATION
            self.copy(False)

    def after_update(self, sound: bool, diverged: bool) -> None:
        self.wait[0] = self.wait[0] - 1 if sound and not diverged else PROBATION
        if diverged:
            self.copy(True)
            raise InputError(
                "the network diverged, so training has stopped, and the policy holds its last "
                "good weights. Lower controller.alpha, and go on with --from or --resume."
            )

    def copy(self, back: bool) -> None:
        first = 0
        for live in self.live:
            good = self.good[first : first + len(live)]
            source, target = (good, live) if back else (live, good)
            for row in range(source.shape[0]):
                for unit in range(source.shape[1]):
                    target[row, unit] = source[row, unit]
            first += len(live)


def last_good(*live: Singles) -> LastGood:
    return LastGood(live, np.concatenate(live), np.zeros(1, np.int64))
