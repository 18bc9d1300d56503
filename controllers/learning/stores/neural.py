"""Values as the outputs of a neural network."""

from typing import NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.learning.adam import Adam, adam
from trundle.controllers.learning.last_good import last_good
from trundle.controllers.learning.network import Network, ScratchSingles, Singles, network
from trundle.controllers.learning.stores.divergence import Watched
from trundle.controllers.learning.stores.settings import StoreSettings, Wrap
from trundle.controllers.learning.stores.space import Space
from trundle.robot.arrays import Floats, Ints, Learned, Scratch
from trundle.robot.kernel import part


@part
class Neural(NamedTuple):
    """Descends the squared error, one batch of moves at a time (after Lin, 1992).

    There is an output for each action in each copy of the space. All share the hidden layers.
    It is used inside `Watched`, which sees the rewards, and so knows what values are possible.
    """

    space: Space
    network: Network
    adam: Adam
    gradient: Singles  # Summed over the batch so far.
    moves: Ints
    possible: Learned  # The least and the greatest value. Targets are held between them.
    batch: int
    alpha: float
    gain: float  # From a coordinate to an input.
    errors: ScratchSingles  # Of each output.
    result: Scratch

    def values(self, state: int) -> Floats:
        first = self.evaluate(state)
        for action in range(len(self.result)):
            self.result[action] = self.network.outputs[first + action]
        return self.result

    def move(self, state: int, action: int, target: float) -> None:
        output = self.evaluate(state) + action
        target = min(max(target, self.possible[0]), self.possible[1])
        self.errors[output] = target - float(self.network.outputs[output])
        self.network.add_gradient(self.errors, self.gradient)
        self.errors[output] = 0
        self.moves[0] += 1
        if self.moves[0] % self.batch == 0:
            self.adam.ascend(self.network.weights, self.gradient, self.alpha)
            self.gradient.fill(0)

    def evaluate(self, state: int) -> int:
        """Run the network. Return where the outputs for the state's copy begin."""
        copy, point = self.space.locate(state)
        for axis in range(len(point)):
            self.network.inputs[axis] = self.gain * (point[axis] - self.space.rest)
        self.network.inputs[len(point)] = 1  # In place of biases.
        self.network.evaluate()
        return copy * len(self.result)


class NetworkSettings(StoreSettings):
    alpha: float = Field(0.0015, gt=0, le=1)
    """Adam's step size: about how far a weight moves after each batch."""
    units: int = Field(16, ge=1, le=512)
    """Rectified units in each of the two hidden layers."""
    batch: int = Field(16, ge=1, le=100_000)
    """Updates whose gradients are summed before the weights move."""
    gain: float = Field(1, gt=0, le=1000)
    """What the whole range of an axis spans as an input."""

    def store(self, space: Space, actions: int, rng: np.random.Generator) -> Neural:
        net = network(len(space.importance) + 1, self.units, space.copies * actions, rng)
        return Neural(
            space,
            net,
            adam(net.weights),
            gradient=np.zeros_like(net.weights),
            moves=np.zeros(1, np.int64),
            possible=np.zeros(2),
            batch=self.batch,
            alpha=self.alpha,
            gain=self.gain,
            errors=np.zeros_like(net.outputs),
            result=np.zeros(actions),
        )

    def learner_in(
        self, space: Space, actions: int, rng: np.random.Generator, wrap: Wrap = lambda same: same
    ) -> Watched:
        store = self.store(space, actions, rng)
        about_to_change_them = store.gradient, store.adam.mean_gradient, store.adam.mean_square
        return Watched(
            self.learner(wrap(store), rng),
            possible=store.possible,
            hidden=store.network.second,
            outputs=store.network.outputs,
            last_good=last_good(store.network.weights, *about_to_change_them),
            silence=np.zeros(1, np.int64),
            gamma=self.gamma,
        )
