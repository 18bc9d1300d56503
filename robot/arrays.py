"""The arrays that parts hold. A field's annotation decides where it is saved."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import Annotated, Any, get_args

import numpy as np
from numpy.typing import NDArray


class Role(Enum):
    MEMORY = auto()  # In checkpoints. Any writable array with no other role.
    LOG = auto()  # In checkpoints, as far down as it has been filled.
    LEARNED = auto()  # In checkpoints and policies.
    SCRATCH = auto()  # Nowhere: losing it changes no result.


Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Indices = NDArray[np.int32]
Log = Annotated[Floats, Role.LOG]
Learned = Annotated[Floats, Role.LEARNED]
LearnedInts = Annotated[Ints, Role.LEARNED]
Scratch = Annotated[Floats, Role.SCRATCH]
ScratchInts = Annotated[Ints, Role.SCRATCH]


def constant(values: Any, dtype: type = np.float64) -> NDArray[Any]:
    """Return a read-only lookup table. It is rebuilt from the settings, and never saved."""
    table: NDArray[Any] = np.ascontiguousarray(values, dtype)
    table.flags.writeable = False
    return table


def arrays_in(thing: object) -> Iterator[tuple[str, NDArray[Any], Role]]:
    """Yield the name, the array and the role of all that changes in a part or a user's object.

    An ordinary object declares its arrays in a dictionary called `state`.
    """
    if isinstance(thing, tuple) and hasattr(thing, "_fields"):
        for name, value in zip(thing._fields, thing, strict=True):
            if not isinstance(value, np.ndarray):
                yield from arrays_in(value)
            elif value.flags.writeable:
                marks = get_args(type(thing).__annotations__[name])
                role = next((mark for mark in marks if isinstance(mark, Role)), Role.MEMORY)
                if role is not Role.SCRATCH:
                    yield name, value, role
    else:
        for name, value in getattr(thing, "state", {}).items():
            yield name, np.asarray(value), Role.LEARNED
