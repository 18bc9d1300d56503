"""Finds out whether a folder can be written in."""

from pathlib import Path
from uuid import uuid4


def try_writing_in(folder: Path) -> None:
    """Raise `OSError` if no file can be made there.

    On Windows `os.access` ignores permissions, and so `tempfile`, which trusts it, retries almost
    for ever (CPython issue 66305).
    """
    probe = folder / f".{uuid4().hex}"
    probe.touch(exist_ok=False)
    probe.unlink()
