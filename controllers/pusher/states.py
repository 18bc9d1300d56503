"""The numbers of the box-pusher's states, and which states are alike.

A sonar is never NEAR and FAR at once, so 18 bits make only 26,244 states. In a state's number each
sonar is a digit in base 3 (nothing, FAR, NEAR), the leftmost lowest. BUMP and STUCK come above.
"""

from functools import cache
from itertools import combinations

import numpy as np

from trundle.controllers.contract import Problem
from trundle.robot.arrays import Indices, Ints, constant
from trundle.robot.errors import InputError
from trundle.robot.kernel import kernel
from trundle.robot.pusher import Reading
from trundle.robot.pusher.reading import SONARS, TURNS_RAD

GATES = 3
NOTHING, FAR, NEAR = range(GATES)
SWEEPS: int = GATES**SONARS
BUMP, STUCK, CONTACTS = 1, 2, 4  # A contact is a sum of the first two.
STATES = CONTACTS * SWEEPS
MIRRORED_MOVES = constant([TURNS_RAD.index(-turn) for turn in TURNS_RAD], np.int64)

_PLACES = GATES ** np.arange(SONARS)
GATES_OF_SWEEPS = constant(np.arange(SWEEPS)[:, None] // _PLACES % GATES, np.int8)
MIRRORED_SWEEPS = constant(GATES_OF_SWEEPS[:, ::-1] @ _PLACES, np.int16)
_BITS_IN_BASE_3 = constant((np.arange(256)[:, None] >> np.arange(SONARS) & 1) @ _PLACES, np.int64)


@kernel
def state_of(reading: Reading) -> int:
    sweep = NEAR * _BITS_IN_BASE_3[reading.near_bits] + FAR * _BITS_IN_BASE_3[reading.far_bits]
    return int(sweep + SWEEPS * (BUMP * int(reading.bump) + STUCK * int(reading.stuck)))


def digits() -> tuple[Ints, Ints]:
    """Return every state's gates, one column per sonar, and its contact."""
    contact, sweep = np.divmod(np.arange(STATES), SWEEPS)
    return GATES_OF_SWEEPS[sweep].astype(np.int64), contact


def reflections() -> Ints:
    """Return every state with left and right swapped."""
    reflected: Ints = np.add.outer(SWEEPS * np.arange(CONTACTS), MIRRORED_SWEEPS).ravel()
    return reflected


@cache
def hamming_neighbours() -> tuple[Indices, Indices]:
    """Return the states within a weighted Hamming distance of 2, as `Spreading` takes them.

    A FAR bit weighs 1, a NEAR bit 2, and BUMP and STUCK 5. So neighbours differ in one or two FAR
    bits, or in one NEAR bit.
    """
    gates, _ = digits()
    impossible = -2 * STATES
    flip_far = np.choose(gates, [FAR * _PLACES, -FAR * _PLACES, impossible]).T
    flip_near = np.choose(gates, [NEAR * _PLACES, impossible, -NEAR * _PLACES]).T
    changes = [0, *flip_far, *flip_near, *map(sum, combinations(flip_far, 2))]
    neighbours = np.stack([np.arange(STATES) + change for change in changes], 1, dtype=np.int32)
    possible = neighbours >= 0
    starts = np.concatenate([[0], possible.sum(axis=1).cumsum()])
    return constant(neighbours[possible], np.int32), constant(starts, np.int32)


def check_states(problem: Problem) -> None:
    """Refuse a user's task that numbers its states in some other way."""
    if problem.states != STATES:
        raise InputError(
            f"this controller knows the pusher's {STATES:,} states, and the task has "
            f"{problem.states:,}. Use the controller q."
        )
