"""Writes the firmware for one robot, as a folder that the Arduino IDE or arduino-cli can open."""

import os
import re
import zlib
from pathlib import Path
from typing import Any

from trundle.drivers.arduino.protocol import Info
from trundle.drivers.arduino.settings import CartPoleSettings, PusherSettings, StumpySettings
from trundle.robot.errors import InputError

FIRMWARE = Path(__file__).with_name("firmware")
PIN_TABLE = "pins.h"
CONFIG = "config.h"
UNO_SONARS = {0: 5, 2: 3}  # For each number of encoders, how many sonars there are pins for.

_SKETCH_NAME = re.compile(r"\w[\w.-]{0,62}", re.ASCII)  # From Arduino's sketch specification.
_CONFIG_TEXT = """\
// Written by `trundle firmware`. To change it, change the launch file and run that again.

#pragma once

#include <stdint.h>

#define RIG_{rig}

constexpr uint8_t SONARS = {info.sonars};
constexpr uint8_t ENCODERS = {info.encoders};
constexpr uint8_t SWITCHES = {info.switches};
constexpr uint8_t MAX_DUTY = {info.max_duty};
constexpr char BOARD_NAME[] = "{info.name}";

"""


def write_sketch(
    rig: str, body: Any, settings: PusherSettings | StumpySettings | CartPoleSettings, folder: Path
) -> Path:
    """Make `folder` the sketch for this robot, and return the path of its `.ino` file.

    Writing again brings config.h up to date and keeps the pin table. If any other file has been
    edited, nothing is written.
    """
    info = settings.info(body)
    _check_fit(info, settings.board)
    name = Path(os.path.realpath(folder)).name  # `resolve` raises at a symlink loop.
    if not _SKETCH_NAME.fullmatch(name):
        raise InputError(
            f"Arduino's tools cannot open a sketch named '{name}'. "
            "Name the folder with up to 63 letters, digits, '_', '-' and '.'."
        )
    main = folder / f"{name}.ino"
    texts = {folder / header.name: _read(header) for header in FIRMWARE.glob("*.h")}
    texts[main] = _read(FIRMWARE / "firmware.ino")
    texts[folder / CONFIG] = _sealed(_CONFIG_TEXT.format(rig=rig.upper(), info=info))
    try:
        _write(folder, texts)
    except OSError as error:
        raise InputError(
            f"cannot write the sketch to '{folder}' ({error.strerror}). Choose another folder."
        ) from error
    return main


def _check_fit(info: Info, board: str) -> None:
    if board != "mega" and info.sonars > UNO_SONARS.get(info.encoders, 0):
        raise InputError(
            f"serial.board = '{board}' has pins for {UNO_SONARS[2]} sonars, or {UNO_SONARS[0]} "
            f"without encoders, and this robot has {info.sonars}. Set serial.board = 'mega'."
        )


def _write(folder: Path, texts: dict[Path, str]) -> None:
    found = {path: _read(path) for path in texts if path.exists()}
    edited = [path.name for path in found if _is_edited(path.name, found[path], texts[path])]
    if edited:
        raise InputError(
            f"'{folder}' has edited or older copies of {', '.join(sorted(edited))}, so nothing "
            "was written. Delete them, or choose another folder."
        )
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in texts.items():
        if path not in found or path.name == CONFIG:
            path.write_text(text, encoding="utf-8")


def _is_edited(name: str, found: str, wanted: str) -> bool:
    if name == CONFIG:
        return found != _sealed("".join(found.splitlines(keepends=True)[:-1]))
    return name != PIN_TABLE and found != wanted


def _sealed(text: str) -> str:
    """Add a last line by which an edit can be told from another launch file's settings."""
    return f"{text}// Checksum of the lines above: {zlib.crc32(text.encode()):08x}\n"


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")
