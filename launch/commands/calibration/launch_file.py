"""Writes the calibrated launch file. It is always a new one."""

import os
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

import tomli_w

from trundle.drivers.emulation import LineSettings
from trundle.launch.commands.calibration.settings import setting
from trundle.launch.config import tables
from trundle.launch.config.config import Config
from trundle.launch.config.launch import EMULATOR
from trundle.robot import InputError
from trundle.robot.folders import try_writing_in
from trundle.robot.ranges import Ranged

SUFFIX = "-calibrated"
EMULATED = {"robot": "robot", "world": "world", "serial": "built"}  # In [serial.emulator].


def check_destination(config: Config, wanted: Path | None) -> None:
    """Refuse now, before the robot moves, what could not be written afterwards."""
    if wanted and os.path.lexists(wanted):
        raise InputError(f"{wanted} exists, and is never overwritten. Give --to a new name.")
    folder = wanted.parent if wanted else _home(config)
    try:
        try_writing_in(folder)
    except OSError as error:
        raise InputError(
            f"cannot write a launch file in {folder}: {error.strerror}. "
            "Give --to a file in a folder that you can write in."
        ) from None


def write_launch(
    config: Config, fitted: Mapping[str, Ranged], findings: Sequence[str], wanted: Path | None
) -> Path:
    """Write the launch file with its overrides and the fitted settings. Return its path."""
    table = tables.merged(tables.read(config.path), tables.nested(config.launch.settings))
    if _stands_for_a_robot(config):  # Its emulator must stay as it was, and not follow the fit.
        as_built = tables.nested({_emulated(key): setting(config, key) for key in fitted})
        table = tables.merged(table, tables.merged(as_built, table))
    table = tables.merged(table, tables.nested(fitted))
    comments = "".join(f"# {line}\n" for line in ("Written by `trundle calibrate`.", *findings))
    text = f"{comments}\n{tomli_w.dumps(table)}"
    first = wanted or _home(config) / f"{config.path.stem.removesuffix(SUFFIX)}{SUFFIX}.toml"
    for number in count(1):
        path = first if number == 1 else first.with_stem(f"{first.stem}-{number}")
        try:
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
            break
        except FileExistsError:
            continue
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}. Check the disk.") from None
    return path


def _home(config: Config) -> Path:
    """Return the launch file's own folder, where its plug-ins are found."""
    return Path() if config.path.parent == tables.SHIPPED else config.path.parent


def _stands_for_a_robot(config: Config) -> bool:
    emulator = getattr(config.serial.settings, "emulator", None) if config.serial else None
    if not isinstance(emulator, LineSettings):
        return False
    return config.launch.port == EMULATOR or bool(emulator.robot or emulator.world)


def _emulated(key: str) -> str:
    section, _, name = key.partition(".")
    return f"serial.emulator.{EMULATED[section]}.{name}"
