"""What a rig's `spaces` method returns. Numbered states and actions need no description."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

Bounds = tuple[float, float]  # The least and the most. Gymnasium warns of infinite ones.
ANY_NUMBER: Bounds = float(np.finfo(np.float32).min), float(np.finfo(np.float32).max)


class Encoder(Protocol):
    """As a part, it compiles into the environment's step."""

    def numbers(self, reading: Any, observation: Any) -> Any:
        """Return a tuple of floats, or a 1-D array. `observation` is the task's."""


class Game(NamedTuple):
    """For a rig where not every move is legal. Its functions are plain Python, of a reading."""

    moves: int  # Every legal move's number is below this.
    legal: Callable[[Any], Sequence[int]]
    info: Callable[[Any], dict[str, Any]] = lambda reading: {}  # Such as copies of afterstates.
    forfeit: float = -1.0  # The reward for an illegal move, which ends the game.


class Spaces(NamedTuple):
    encoder: Encoder | None = None  # Without one, an agent observes the task's numbered state.
    observed: Sequence[Bounds] = ()  # Of each of the encoder's numbers, which are clipped to them.
    controls: Sequence[Bounds] = ()  # Of a continuous action. An agent gives each from -1 to 1.
    game: Game | None = None
