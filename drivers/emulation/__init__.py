"""Runs an emulated serial device for a real driver: in this process, or behind a pty or socket."""

from trundle.drivers.emulation.emulator import Burst, Emulator
from trundle.drivers.emulation.faults import Faults, LineSettings, corrupted
from trundle.drivers.emulation.port import EmulatedPort
from trundle.drivers.emulation.servers import serve_on_pty

__all__ = [
    "Burst",
    "EmulatedPort",
    "Emulator",
    "Faults",
    "LineSettings",
    "corrupted",
    "serve_on_pty",
]
