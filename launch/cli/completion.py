"""What the shell offers after Tab. It imports no class that a launch file names."""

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
    rig = _rig(context)
    return list(rig.controllers) if rig else []


def keys(context: Context) -> list[str]:
    from trundle.launch.commands.reference.sections import sections_of

    rig = _rig(context)
    sections = sections_of(rig) if rig else ()
    return sorted({f"{one.name}.{key}=" for one in sections for key in one.kind.model_fields})


def _rig(context: Context) -> "type[Rig] | None":
    """Return the built-in rig of the launch that has been typed, if there is one."""
    from trundle.launch.rigs import rig_named

    try:
        _, table = tables.load(context.params.get("launch") or next(iter(context.args), ""))
        return rig_named(str(table.get("rig")).lower())
    except InputError:
        return None
