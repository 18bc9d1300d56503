"""Find, push and unwedge (Mahadevan and Connell, 1991), each with its reward in two wordings.

The literal rewards of the finder and the unwedger pay a robot that only turns on the spot, and it
learns just that. The repaired ones pay for going forward.
"""

from collections.abc import Callable
from typing import NamedTuple

from trundle.controllers.subsumption import Behaviour
from trundle.robot.kernel import kernel, part
from trundle.robot.pusher import Body, Reading
from trundle.robot.pusher.reading import CENTRE, FORWARD, FRONT


@kernel
def advanced(reading: Reading) -> bool:
    return reading.action == FORWARD and not reading.stuck


@part
class Finder(NamedTuple):
    literal: bool
    front: int  # The front slots that hold a sonar.

    def applies(self, reading: Reading) -> bool:
        return True

    def reward(self, before: Reading, after: Reading) -> float:
        if self.literal:
            all_near = self.front != 0 and after.near_bits & self.front == self.front
            return 3.0 if all_near else -1.0
        if after.near_bits & CENTRE:
            return 3.0 if advanced(after) else 0.0
        return -1.0 if before.near_bits & CENTRE else 0.0


@part
class Pusher(NamedTuple):
    literal: bool

    def applies(self, reading: Reading) -> bool:
        return reading.bump

    def reward(self, before: Reading, after: Reading) -> float:
        if after.bump:
            pushed = after.action == FORWARD if self.literal else advanced(after)
            return 1.0 if pushed else 0.0
        return -3.0 if before.bump else 0.0


@part
class Unwedger(NamedTuple):
    literal: bool

    def applies(self, reading: Reading) -> bool:
        return reading.stuck

    def reward(self, before: Reading, after: Reading) -> float:
        if after.stuck:
            return -3.0
        return 1.0 if self.literal or advanced(after) else 0.0


# Each is built from whether its reward is the literal one, and from the body.
BEHAVIOURS: dict[str, Callable[[bool, Body], Behaviour]] = {
    "unwedger": lambda literal, body: Unwedger(literal),
    "pusher": lambda literal, body: Pusher(literal),
    "finder": lambda literal, body: Finder(literal, FRONT & body.filled_bits),
}
