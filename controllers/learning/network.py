"""A small neural network, and its gradient by backpropagation (Rumelhart et al., 1986)."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trundle.robot.arrays import Role
from trundle.robot.kernel import kernel, part

Singles = NDArray[np.float32]  # Twice as fast as doubles, and precise enough for a gradient.
LearnedSingles = Annotated[Singles, Role.LEARNED]
ScratchSingles = Annotated[Singles, Role.SCRATCH]


@part
class Network(NamedTuple):
    """Two hidden layers of rectified units. It has no biases: hold one input at 1."""

    weights: LearnedSingles  # A row from each input and each first unit, then one to each output.
    inputs: Singles
    first: Singles
    second: Singles
    outputs: Singles
    first_slopes: ScratchSingles
    second_slopes: ScratchSingles

    def evaluate(self) -> None:
        """Work out `outputs` from `inputs`."""
        to_first, to_second, to_outputs = self.layers(self.weights)
        _rectify(np.dot(self.inputs, to_first, self.first), self.first)
        _rectify(np.dot(self.first, to_second, self.second), self.second)
        np.dot(to_outputs, self.second, self.outputs)

    def add_gradient(self, slopes: Singles, total: Singles) -> None:
        """Add the gradient of `slopes @ outputs`, as last evaluated, to an array like `weights`."""
        _, to_second, to_outputs = self.layers(self.weights)
        _rectify(np.dot(slopes, to_outputs, self.second_slopes), self.second)
        _rectify(np.dot(to_second, self.second_slopes, self.first_slopes), self.first)
        of_first, of_second, of_outputs = self.layers(total)
        _add_outer_product(of_first, self.inputs, self.first_slopes)
        _add_outer_product(of_second, self.first, self.second_slopes)
        _add_outer_product(of_outputs, slopes, self.second)

    def layers(self, rows: Singles) -> tuple[Singles, Singles, Singles]:
        inputs, units = len(self.inputs), len(self.first)
        return rows[:inputs], rows[inputs : inputs + units], rows[inputs + units :]


def network(inputs: int, units: int, outputs: int, rng: np.random.Generator) -> Network:
    """Return a network with random hidden layers (He et al., 2015), and outputs of 0."""
    weights = np.concatenate(
        [
            rng.normal(0, np.sqrt(2 / inputs), (inputs, units)),
            rng.normal(0, np.sqrt(2 / units), (units, units)),
            np.zeros((outputs, units)),
        ],
        dtype=np.float32,
    )
    sizes = (inputs, units, units, outputs, units, units)
    return Network(weights, *(np.zeros(size, np.float32) for size in sizes))


@kernel
def _rectify(values: Singles, activities: Singles) -> None:
    """Clear the value of each unit that is not active."""
    for unit in range(len(values)):
        values[unit] = values[unit] if activities[unit] > 0 else np.float32(0)


@kernel
def _add_outer_product(total: Singles, rows: Singles, columns: Singles) -> None:
    for row in range(len(rows)):
        scale = rows[row]
        if scale != 0:  # Most rectified units are silent.
            for column in range(len(columns)):
                total[row, column] += scale * columns[column]
