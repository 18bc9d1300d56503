"""Sums up all that goes into a part's machine code, so that the cache can follow any edit.

It reads the code that is loaded, not files: those may have changed since, and constants may come
from anywhere. Comments, and code that no kernel names, make no difference.
"""

import hashlib
import inspect
import sys
from collections.abc import Iterable, Iterator
from enum import Enum, EnumType
from functools import cache
from types import CodeType, FunctionType, ModuleType

import numpy as np
from numba.core.dispatcher import Dispatcher

_LIBRARIES = sys.stdlib_module_names | {"numba", "numpy"}  # numba brings its own code for these.


@cache
def fingerprint(cls: type) -> str:
    """Return a digest of `cls`, its methods, and whatever those use, however indirectly."""
    seen: set[object] = set()

    def describe(thing: object) -> Iterator[str]:
        if not isinstance(thing, type | FunctionType):
            yield _text(thing)
            for member in _members(thing):
                yield from describe(member)
            return
        yield f"{thing.__module__}.{thing.__qualname__}"
        if thing not in seen and not _is_library(thing.__module__):
            seen.add(thing)
            for ingredient in _ingredients(thing):
                yield from describe(ingredient)

    return hashlib.sha256(repr(list(describe(cls))).encode()).hexdigest()


def _text(thing: object) -> str:
    if isinstance(thing, np.ndarray):
        return f"{thing.dtype} {thing.shape} {hashlib.sha256(thing.tobytes()).hexdigest()}"
    if isinstance(thing, int | float | complex | str | bytes | Enum | np.generic | np.dtype):
        return repr(thing)
    if isinstance(thing, tuple | frozenset):
        return f"{len(thing)} members"
    return str(getattr(thing, "__name__", type(thing)))  # Such as `math.sin`, or None.


def _members(thing: object) -> Iterable[object]:
    if isinstance(thing, tuple):
        return (type(thing), *thing)
    if isinstance(thing, frozenset):
        return sorted(thing, key=repr)
    if isinstance(thing, CodeType):
        return (thing.co_code, thing.co_names, thing.co_varnames, thing.co_consts)
    if isinstance(thing, Dispatcher):  # A helper under numba's own decorator.
        return (thing.py_func,)
    return ()


@cache  # numba, too, keeps a kernel as it first found it, even if a helper is then reloaded.
def _ingredients(thing: type | FunctionType) -> tuple[object, ...]:
    if isinstance(thing, FunctionType):
        closed_over = [cell.cell_contents for cell in thing.__closure__ or ()]
        named = _values_named(_names_in(thing.__code__), thing.__globals__, visited=set())
        return (thing.__code__, thing.__defaults__, *closed_over, *named)
    if isinstance(thing, EnumType):
        return tuple(thing)
    if issubclass(thing, tuple):  # A named tuple's `__new__` holds its fields and their defaults.
        return tuple(inspect.getmembers(thing, inspect.isfunction))
    return ()  # Compiled code can use no other kind of class, except to raise it.


def _names_in(code: CodeType) -> list[str]:
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [*code.co_names, *(name for nested in inner for name in _names_in(nested))]


def _values_named(
    names: list[str], namespace: dict[str, object], visited: set[ModuleType]
) -> Iterator[object]:
    """Yield the globals of these names, and look for them in modules too, as in `body.MASS_KG`."""
    for value in [namespace[name] for name in names if name in namespace]:
        yield value
        if isinstance(value, ModuleType) and not (value in visited or _is_library(value.__name__)):
            visited.add(value)
            yield from _values_named(names, vars(value), visited)


def _is_library(module: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES
