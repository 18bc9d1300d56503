"""What the shell offers after Tab. It imports no class that a launch file names."""

from collections.abc import Iterator
from contextlib import suppress
from glob import escape, glob
from typing import TYPE_CHECKING

from typer import Context

from trundle.launch.config import tables
from trundle.launch.config.launch import BACKENDS, EMULATOR
from trundle.robot.errors import InputError

if TYPE_CHECKING:
    from trundle.launch.rigs.rig import Rig


def launches(incomplete: str) -> list[str]:
    files = (glob(f"{escape(incomplete)}*{end}") for end in (".toml", "/"))  # noqa: PTH207
    return sorted(tables.shipped()) + sorted(name for found in files for name in found)


def backends() -> list[str]:
    return list(BACKENDS)


def ports() -> list[str]:
    from trundle.drivers.transport import list_ports

    return [EMULATOR, *(port.device for port in list_ports())]


def controllers(context: Context) -> list[str]:
    return [name for rig in _rig(context) for name in rig.controllers]


def keys(context: Context) -> list[str]:
    from trundle.launch.commands.reference.sections import sections_of

    sections = [section for rig in _rig(context) for section in sections_of(rig)]
    return sorted({f"{one.name}.{key}=" for one in sections for key in one.kind.model_fields})


def _rig(context: Context) -> Iterator[type["Rig"]]:
    """Yield the built-in rig of the launch that has been typed, if there is one."""
    from trundle.launch.rigs import rig_named

    with suppress(InputError):
        _, table = tables.load(context.params.get("launch") or next(iter(context.args), ""))
        yield rig_named(str(table.get("rig")).lower())
