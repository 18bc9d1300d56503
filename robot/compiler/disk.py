"""numba's disk cache, quicker to read. It only saves time, so no fault of it ends a run."""

import logging
from contextlib import suppress
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from numba.core import caching, entrypoints
from numba.core.runtime import rtsys
from numba.cpython import hashing  # noqa: F401

from trundle.robot.folders import try_writing_in


def _ensure_cache_path(locator: Any) -> None:
    """numba's own hangs on Windows in a read-only install."""
    folder = Path(locator.get_cache_path())
    folder.mkdir(parents=True, exist_ok=True)
    try_writing_in(folder)


class _Named(caching.UserProvidedCacheLocator):  # type: ignore[misc]
    ensure_cache_path = _ensure_cache_path


class _BesideThePackage(caching.InTreeCacheLocator):  # type: ignore[misc]
    ensure_cache_path = _ensure_cache_path


class _TheUsers(caching.UserWideCacheLocator):  # type: ignore[misc]
    ensure_cache_path = _ensure_cache_path


class _InFirstWritableFolder(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Named, _BesideThePackage, _TheUsers)


class DiskCache(caching.FunctionCache):  # type: ignore[misc]
    """Making one raises `RuntimeError` if no folder is writable."""

    _impl_class = _InFirstWritableFolder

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
