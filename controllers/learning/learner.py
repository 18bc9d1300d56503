"""The small contract of a learner, which `credit` turns into a controller."""

from typing import NamedTuple, Protocol


class Step(NamedTuple):
    """A transition between numbered states."""

    state: int
    action: int
    reward: float
    next_state: int
    failed: bool


class Learner(Protocol):
    def choose(self, state: int, explore: bool) -> int: ...

    def update(self, step: Step) -> None: ...
