"""Code that runs as plain Python and also compiles.

A *kernel* is such a function. A *part* is a `NamedTuple` whose methods are kernels: its scalars
are settings, its writable arrays are its state, and its other fields are smaller parts. numba
picks each method from the part's type, so parts nest at no cost, and a changed setting never
recompiles. `native` turns a part into machine code.
"""

import inspect
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

from trundle.robot.compiler import cache
from trundle.robot.compiler.boxes import borrow, box_type, boxed
from trundle.robot.compiler.fragments import FRAGMENT_OPTIONS
from trundle.robot.compiler.methods import PARTS, declare_method

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")


def kernel(function: F) -> F:
    """Let compiled code call `function`. Python callers still get the plain function."""
    register_jitable(**FRAGMENT_OPTIONS, forceinline=True)(function)
    return function


def large_kernel(function: F) -> F:
    """Like `kernel`, for a function too large to be copied into each of its callers."""
    register_jitable(**FRAGMENT_OPTIONS)(function)
    return function


def part(cls: type[T]) -> type[T]:
    """Make every method of a `NamedTuple` class a kernel."""
    PARTS.add(cls)
    for name, member in vars(cls).items():
        if inspect.isfunction(member) and member.__module__ == cls.__module__:
            kernel(member)
            declare_method(name)
    return cls


def native(thing: T) -> T:
    """Return a stand-in for `thing` that shares its state and runs as machine code.

    A part that holds an ordinary Python object cannot compile. It stays Python, and the parts
    inside it are compiled one by one. Anything else is returned as it is, and so is
    everything under NUMBA_DISABLE_JIT=1.
    """
    if type(thing) not in PARTS or not thing or numba.config.DISABLE_JIT:
        return thing
    if compiles(thing):
        return cast(T, _StandIn(thing))
    return type(thing)(*map(native, cast(tuple[object, ...], thing)))


def compiles(thing: object) -> bool:
    """Say whether `thing` is free of ordinary Python objects."""
    if isinstance(thing, tuple):
        return all(map(compiles, thing))
    return isinstance(thing, int | float | np.number | np.ndarray | np.random.Generator)


class _StandIn:
    """Has a part's fields, and compiles each of its methods when that is first called."""

    def __init__(self, thing: object) -> None:
        self._part = thing
        self._part_type = numba.typeof(thing)

    @cached_property
    def _box(self) -> object:
        def pack(thing: object) -> object:  # Closing over a numba type would miss the cache.
            return boxed(thing)

        return _unchecked(cache.compiled(pack, "pack", self._part_type))(self._part)

    def __getattr__(self, name: str) -> Any:
        method = getattr(type(self._part), name, None)
        if not inspect.isfunction(method):
            return getattr(self._part, name)

        def call(box: Any, args: tuple[object, ...]) -> object:
            return method(borrow(box.part), *args)

        def first_call(*args: object) -> object:
            dispatcher = cache.compiled(call, name, box_type(self._part_type), numba.typeof(args))
            bound = _bound(dispatcher, self._box, args)
            setattr(self, name, bound)
            return bound(*args)

        return first_call


def _bound(dispatcher: Any, box: object, args: tuple[object, ...]) -> Callable[..., object]:
    """Skip numba's check of types where they are sure. It takes twice as long as the call."""
    unchecked = _unchecked(dispatcher)
    if not args:
        return partial(unchecked, box, ())
    if len(args) == 1 and type(args[0]) is int:
        return lambda arg: (unchecked if type(arg) is int else dispatcher)(box, (arg,))
    return lambda *args: dispatcher(box, args)


def _unchecked(dispatcher: Any) -> Callable[..., object]:
    (result,) = dispatcher.overloads.values()
    return cast(Callable[..., object], result.entry_point)
