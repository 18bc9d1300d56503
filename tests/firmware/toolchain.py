"""Builds a sketch as the Arduino IDE does, from Debian's packages, and the simavr shim.

Run as a script, it names the packages that are missing.
"""

import ctypes
import shutil
import subprocess
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

ARDUINO = Path("/usr/share/arduino/hardware/arduino/avr")
SIMAVR = Path("/usr/include/simavr")
CORE = ARDUINO / "cores/arduino"
CORE_SOURCES = (  # The linker would drop the rest.
    *("hooks.c", "wiring.c", "wiring_analog.c", "wiring_digital.c"),
    *("HardwareSerial.cpp", "HardwareSerial0.cpp", "Print.cpp", "main.cpp"),
)
CODE_FLAGS = ("-Os", "-flto", "-ffunction-sections", "-fdata-sections", "-DF_CPU=16000000L")
CPP_FLAGS = ("-std=gnu++11", "-fno-exceptions", "-fno-threadsafe-statics")
DATA_SPACE = 0x800000  # Where the linker puts address 0 of the RAM.


class Board(NamedTuple):
    mcu: str
    variant: str
    flash_bytes: int  # What the bootloader leaves.
    ram_start: int
    ram_bytes: int


BOARDS = {
    "uno": Board("atmega328p", "standard", 32_256, 0x100, 2048),
    "nano": Board("atmega328p", "eightanaloginputs", 30_720, 0x100, 2048),
    "mega": Board("atmega2560", "mega", 253_952, 0x200, 8192),
}


class Binary(NamedTuple):
    board: Board
    flash: bytes
    addresses: dict[str, int]  # Of its variables.


class BuildError(Exception):
    """Carries what the compiler said."""


def advice():
    """Say what to install, or return "" if nothing is missing."""
    found = {
        "gcc": shutil.which("gcc"),
        "gcc-avr": shutil.which("avr-g++"),
        "avr-libc": Path("/usr/lib/avr/include/avr/io.h").exists(),
        "arduino-core-avr": CORE.exists(),
        "libsimavr-dev": SIMAVR.exists(),
    }
    missing = " ".join(package for package, there in found.items() if not there)
    return missing and f"The firmware's tests need more tools: sudo apt-get install {missing}"


class Toolchain:
    """Compiles the shim, and each board's core, once into `folder`."""

    def __init__(self, folder):
        self._folder = folder

    @cached_property
    def shim(self):
        source, library = Path(__file__).with_name("chip.c"), self._folder / "chip.so"
        _run("gcc", "-O1", "-shared", "-fPIC", f"-I{SIMAVR}", source, "-lsimavr", "-o", library)
        return ctypes.CDLL(str(library))

    def build(self, sketch, board):
        """Build the sketch in the folder `sketch`. A warning is an error."""
        elf, image = self._folder / "sketch.elf", self._folder / "sketch.bin"
        source = ("-x", "c++", sketch / f"{sketch.name}.ino", "-x", "none")
        strict = ("-Wall", "-Wextra", "-Werror")
        link = (*self._core(board), "-Wl,--gc-sections", "-lm", "-o", elf)
        _run("avr-gcc", *_flags(board), *CPP_FLAGS, *strict, *source, *link)
        _run("avr-objcopy", "-O", "binary", "-R", ".eeprom", elf, image)
        symbols = [line.split() for line in _run("avr-nm", "--defined-only", elf).splitlines()]
        addresses = {name: int(address, 16) - DATA_SPACE for address, _, name in symbols}
        return Binary(board, image.read_bytes(), addresses)

    def _core(self, board):
        folder = self._folder / board.variant
        if not folder.exists():
            folder.mkdir()
            for suffix, language in ((".c", ["-std=gnu11"]), (".cpp", CPP_FLAGS)):
                sources = [CORE / name for name in CORE_SOURCES if name.endswith(suffix)]
                _run("avr-gcc", "-c", *_flags(board), *language, *sources, cwd=folder)
        return sorted(folder.glob("*.o"))


def _flags(board):
    includes = (f"-I{CORE}", f"-I{ARDUINO}/variants/{board.variant}")
    return (f"-mmcu={board.mcu}", *CODE_FLAGS, *includes)


def _run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode:
        raise BuildError(done.stderr)
    return done.stdout


if __name__ == "__main__":
    print(advice())
