"""Runs an emulated serial device for a real driver: in this process, or behind a pty."""

from trundle.drivers.emulation.emulator import Burst, Emulator, Faults, corrupted
from trundle.drivers.emulation.port import EmulatedPort
from trundle.drivers.emulation.pty import serve_on_pty

__all__ = ["Burst", "EmulatedPort", "Emulator", "Faults", "corrupted", "serve_on_pty"]
