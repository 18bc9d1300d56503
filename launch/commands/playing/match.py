"""What `play` must know of a game."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np

from trundle.launch.commands.playing.person import Person
from trundle.launch.rigs import part_of
from trundle.launch.rigs.rig import Rig


class Match(ABC):
    """The rig's world, with a person for its opponent. The one loop runs it, as plain Python.

    `reset` and `step` show the game, and ask for the person's reply to the controller's move.
    """

    introduction: ClassVar[str]  # Who is who, and how to type a move.
    learns: ClassVar[bool] = False  # Whether the controller goes on learning, and is saved.
    substitute: ClassVar[str | None] = None  # The controller to play if a learner has no policy.

    def __init__(self, rig: Any, person: Person, rng: np.random.Generator) -> None:
        self.person = person
        self.world = self.seated(rig, rng)

    @abstractmethod
    def seated(self, rig: Any, rng: np.random.Generator) -> Any:
        """Return the rig's model, with an opponent that asks `self.person`."""

    @abstractmethod
    def conclude(self) -> float:
        """Show how the game ended. Return the person's points: 0 for a draw, less for a loss."""

    def reset(self) -> Any:
        return self.world.reset()

    def step(self, action: Any) -> Any:
        return self.world.step(action)

    def read(self) -> Any:
        return self.world.read()

    def measures(self) -> Any:
        return self.world.measures()


def match_for(rig: Rig) -> type[Match]:
    match: type[Match] = part_of(rig, "match", "is not a game for two")
    return match
