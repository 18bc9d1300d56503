"""Compiles a function once, and keeps the result in numba's disk cache for later runs.

That cache notices no edit in another file, and two processes that compile closures of one name can
load each other's code. So each function is named by a digest of all that goes into it.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core import types
from numba.core.dispatcher import Dispatcher

from trundle.robot.compiler.boxes import BoxType
from trundle.robot.compiler.disk import DiskCache
from trundle.robot.compiler.fingerprint import fingerprint
from trundle.robot.compiler.fragments import OPTIONS

_OWN_SOURCES = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
_loaded: dict[tuple[str, tuple[types.Type, ...]], Dispatcher] = {}


def compiled(function: Callable[..., Any], label: str, *arg_types: types.Type) -> Dispatcher:
    """Compile for these types only. `label` tells apart the functions that take the same types."""
    if (label, arg_types) not in _loaded:
        classes = [cls for kind in arg_types for cls in _classes_in(kind)]
        fingerprints = [fingerprint(cls) for cls in classes]
        recipe = repr((arg_types, fingerprints, _OWN_SOURCES, numba.config.BOUNDSCHECK))
        digest = hashlib.sha256(recipe.encode()).hexdigest()[:20]
        function.__name__ = function.__qualname__ = f"{label}_{digest}"
        dispatcher = numba.njit(nogil=True, **OPTIONS)(function)
        # No later process could find a class of a script or a notebook again.
        if all(cls.__module__ != "__main__" for cls in classes):
            with suppress(RuntimeError):  # No folder is writable.
                dispatcher._cache = DiskCache(function)
        dispatcher.compile(arg_types)
        dispatcher.disable_compile()
        _loaded[label, arg_types] = dispatcher
    return _loaded[label, arg_types]


def _classes_in(kind: types.Type) -> Iterator[type]:
    if isinstance(kind, BoxType):
        yield from _classes_in(kind.field_dict["part"])
    elif isinstance(kind, types.BaseTuple):
        if isinstance(kind, types.BaseNamedTuple):
            yield kind.instance_class
        for member in kind:
            yield from _classes_in(member)
