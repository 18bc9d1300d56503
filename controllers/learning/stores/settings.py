"""What a store that sees states as points must offer. Its defaults suit states made of bits."""

from abc import abstractmethod
from collections.abc import Callable

import numpy as np

from trundle.controllers.learning.learner import Learner
from trundle.controllers.learning.q import RuleSettings
from trundle.controllers.learning.stores.space import Space
from trundle.controllers.learning.stores.store import Store

Wrap = Callable[[Store], Store]


class StoreSettings(RuleSettings):
    """Q-learning with values in a store that generalises."""

    @abstractmethod
    def store(self, space: Space, actions: int, rng: np.random.Generator) -> Store: ...

    def learner_in(
        self, space: Space, actions: int, rng: np.random.Generator, wrap: Wrap = lambda same: same
    ) -> Learner:
        return self.learner(wrap(self.store(space, actions, rng)), rng)
