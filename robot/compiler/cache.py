"""Compiles a function once, and keeps the result in numba's disk cache for later runs.

That cache notices no edit in another file, and two processes that compile closures of one name can
load each other's code. So each function is named by a digest of all that goes into it.
"""

import hashlib
import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numba
from numba.core import entrypoints, types
from numba.core.caching import FunctionCache
from numba.core.dispatcher import Dispatcher
from numba.core.runtime import rtsys
from numba.cpython import hashing  # noqa: F401

from trundle.robot.compiler.boxes import BoxType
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
            with suppress(RuntimeError):  # Neither the package nor the user's folder is writable.
                dispatcher._cache = _DiskCache(function)
        dispatcher.compile(arg_types)
        dispatcher.disable_compile()
        _loaded[label, arg_types] = dispatcher
    return _loaded[label, arg_types]


class _DiskCache(FunctionCache):  # type: ignore[misc]
    """It saves time, and is never needed."""

    def load_overload(self, signature: object, context: object) -> object:
        # numba's own would first import all of its compiler, which is a fifth of a short run.
        # Finished code needs only the symbols that these two and `hashing` define.
        rtsys.initialize(context)
        entrypoints.init_all()
        try:
            return self._load_overload(signature, context)
        except (EOFError, UnpicklingError):
            logging.getLogger(__name__).warning(
                "The compile cache in %s is damaged, and is being rebuilt. "
                "If this happens again, delete that folder and check the disk.",
                self.cache_path,
            )
            with suppress(OSError):
                self.flush()  # Only this function's part of it.
        except OSError:  # Such as another user's file.
            pass
        return None

    def save_overload(self, signature: object, result: object) -> None:
        with suppress(OSError):  # Such as a full disk.
            super().save_overload(signature, result)


def _classes_in(kind: types.Type) -> Iterator[type]:
    if isinstance(kind, BoxType):
        yield from _classes_in(kind.field_dict["part"])
    elif isinstance(kind, types.BaseTuple):
        if isinstance(kind, types.BaseNamedTuple):
            yield kind.instance_class
        for member in kind:
            yield from _classes_in(member)
