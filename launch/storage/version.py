"""The version of all that is stored. Files of an earlier one stay readable."""

from collections.abc import Mapping
from pathlib import Path

from trundle.robot.errors import InputError

FORMAT_VERSION = 1


class NewerFormat(InputError):
    """The file is not damaged, so no other should be tried in its place."""


def stamp(kind: str) -> dict[str, object]:
    """Return the keys that every header begins with. No later format will move these."""
    return {"kind": kind, "format_version": FORMAT_VERSION}


def check_version(path: Path, header: Mapping[str, object]) -> None:
    """Refuse a newer format. Call it before all else is read, for all else may have changed."""
    version = header.get("format_version", 1)  # The first logs and folders did not say.
    if version not in range(1, FORMAT_VERSION + 1):
        raise NewerFormat(
            f"{path} is a {header.get('kind', 'file')} of format version {version}, and this "
            f"Trundle reads up to {FORMAT_VERSION}. Upgrade Trundle."
        )
