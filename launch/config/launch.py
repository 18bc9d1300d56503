"""What to run, and on which backend."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from trundle.robot.errors import InputError, unknown

BACKENDS = ("fast", "bullet", "serial", "mock")
EMULATOR = "emulator"


@dataclass(frozen=True)
class Launch:
    """A launch file, with what overrides it."""

    file: str | Path  # A path, or the name of a shipped file.
    backend: str = ""  # Left out: `serial` if there is a port, else `fast`.
    port: str | None = None  # A device path, a pyserial URL, or "emulator".
    controller: str | type | None = None  # A built-in name, "module:Class", or the class itself.
    settings: Mapping[str, Any] = field(default_factory=dict)  # Such as {"world.boxes": 5}.
    realtime: bool = False
    gui: bool = False

    def __post_init__(self) -> None:
        backend = self.backend.lower() or ("fast" if self.port is None else "serial")
        object.__setattr__(self, "backend", backend)
        if self.port and self.port.lower() == EMULATOR:
            object.__setattr__(self, "port", EMULATOR)
        if backend not in BACKENDS:
            raise InputError(unknown("backend", backend, BACKENDS))
        if backend == "serial" and not self.port:
            raise InputError(
                "the serial backend needs a port. Add --port /dev/ttyUSB0 or emulator."
            )
        if backend != "serial" and self.port is not None:
            raise InputError(f"--port means the serial backend. Drop it, or --backend {backend}.")
        if self.gui and backend != "bullet" and self.port != EMULATOR:
            raise InputError("--gui shows PyBullet's window. Add --backend bullet, or drop --gui.")

    @property
    def on_hardware(self) -> bool:
        return self.backend == "serial" and self.port != EMULATOR

    @property
    def in_real_time(self) -> bool:
        return self.realtime or self.on_hardware
