"""List what can be launched, start a launch file of one's own, and describe every setting."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from trundle.drivers.driver import installed
from trundle.launch.commands.reference.commented import commented, opening_comment
from trundle.launch.commands.reference.json_schema import launch_schema
from trundle.launch.commands.reference.markdown import settings_page
from trundle.launch.config import tables
from trundle.launch.config.arguments import as_launch
from trundle.launch.config.backslashes import checked_path
from trundle.launch.config.config import configure
from trundle.launch.config.launch import BACKENDS, Launch
from trundle.launch.rigs import RIGS, rig_named
from trundle.launch.rigs.rig import RobotRig
from trundle.robot.errors import InputError


def catalogue() -> dict[str, list[dict[str, Any]]]:
    """Return the shipped launches, the controllers and the drivers, each with what it fits."""
    launches = [_launch(path) for path in sorted(tables.shipped().values(), key=_by_rig)]
    controllers: dict[str, list[str]] = {}
    drivers: dict[str, list[str]] = {}
    for rig in RIGS:
        for name in rig_named(rig).controllers:
            controllers.setdefault(name, []).append(rig)
        for name in sorted(installed(rig)):
            drivers.setdefault(name, []).append(rig)
    return {
        "launches": launches,
        "controllers": [{"name": name, "rigs": rigs} for name, rigs in sorted(controllers.items())],
        "drivers": [
            {
                "name": name,
                "rigs": rigs,
                "launches": [one["name"] for one in launches if one["driver"] == name],
            }
            for name, rigs in sorted(drivers.items())
        ],
    }


def init(launch: Launch | str | Path, path: str | Path | None = None) -> Path:
    """Write a commented copy of a launch, with its overrides, into the working folder."""
    launch = replace(as_launch(launch), backend="fast", port=None)
    config = configure(launch)
    source, written = tables.load(launch.file)
    given = tables.merged(written, tables.nested(launch.settings))
    opening = opening_comment(source.read_text(encoding="utf-8-sig")) if source.exists() else []
    target = checked_path(path or source.name)
    target = target if target.suffix.lower() == ".toml" else Path(f"{target}.toml")
    text = commented(config, given, opening)
    try:
        with target.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise InputError(
            f"{target} exists, and is left as it is. Give another name after the launch's."
        ) from None
    except OSError as error:
        raise InputError(f"cannot write {target}: {error.strerror}. Check the path.") from None
    return target


def schema(markdown: bool = False) -> dict[str, Any] | str:
    """Return the JSON Schema of launch files, or the settings reference as Markdown."""
    return settings_page() if markdown else launch_schema()


def _by_rig(path: Path) -> tuple[int, str]:
    return list(RIGS).index(tables.read(path)["rig"]), path.stem


def _launch(path: Path) -> dict[str, Any]:
    table = tables.read(path)
    rig, driver = rig_named(table["rig"]), table.get("serial", {}).get("driver")
    backends = [one for one in BACKENDS if driver or one != "serial"]
    opening = " ".join(line[1:].strip() for line in opening_comment(path.read_text("utf-8")))
    return {
        "name": path.stem,
        "rig": rig.name,
        "controller": table.get("controller", {}).get("name", next(iter(rig.controllers))),
        "backends": backends if issubclass(rig, RobotRig) else ["fast"],
        "driver": driver,
        "about": opening.partition(". ")[0].removesuffix("."),
    }
