"""Finds a set point in a memory of steps, in plain Python.

A step's input is a state and then a command, and its output is the next state. Each is in units
whose differences count alike.
"""

import numpy as np

from trundle.controllers.devilstick.regression import LocalModel, Memory
from trundle.robot.arrays import Floats

SHIFTS, LONGEST_SHIFT = 5, 0.2
DAMPING = 0.1  # Keeps a shift short where the model has little slope.
PULL_HOME = 3.0  # Many states could be made to repeat. This prefers one near home.


def shifted(memory: Memory, home: Floats, most_doubt: float) -> LocalModel:
    """Return the model at a set point: a state, and a command that leads back to it.

    Begin at the stored step that came nearest to that. Then shift, for as long as the memory can
    still vouch for its prediction.
    """
    states = memory.inputs[:, : len(home)]
    misses = ((memory.outputs - states) ** 2 + (states - home) ** 2).sum(axis=1)
    model = memory.model_at(memory.inputs[misses.argmin()])
    for _ in range(SHIFTS):
        further = memory.model_at(model.query + _shift(model, home))
        if further.doubt > most_doubt:
            break
        model = further
    return model


def _shift(model: LocalModel, home: Floats) -> Floats:
    """Return a damped Gauss-Newton step towards prediction = state = home."""
    state, state_of = model.query[: len(home)], np.eye(*model.slopes.shape)
    slopes = np.r_[model.slopes - state_of, PULL_HOME * state_of]
    wanted = np.r_[state - model.prediction, PULL_HOME * (home - state)]
    damping = DAMPING**2 * np.eye(len(model.query))
    shift: Floats = np.linalg.solve(slopes.T @ slopes + damping, slopes.T @ wanted)
    return shift * LONGEST_SHIFT / max(LONGEST_SHIFT, float(np.linalg.norm(shift)))
