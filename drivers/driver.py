"""What a kind of serial robot must offer, and where Trundle finds it."""

from collections.abc import Callable
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, NamedTuple

from trundle.robot.settings import Settings


class Driver(NamedTuple):
    """Register one under the entry-point group `trundle.drivers.<rig>`."""

    settings: type[Settings]  # The `[serial]` section, without its `driver` key.
    connect: Callable[..., Any]  # (port, body, clock, settings) to a device, with its motors off.
    emulate: Callable[..., Any]  # (simulated device, body, settings, rng) to an `Emulator`.
    emulator_period_s: float  # Of that simulated device.
    delay_s: float  # What the link and the sensors add to each decision.
    # What a guardian writes to stop the wheels, leaving the session open for the next `drive`.
    # Empty if the firmware stops by itself in time.
    stop_bytes: bytes = b""
    # The part of `world.delay_s` that the driver and its emulator have by themselves.
    lag_s: float = 0.0
    # (body, settings, folder) to the main file of the firmware that it writes there, if it has any.
    firmware: Callable[[Any, Any, Path], Path] | None = None


def installed(rig: str) -> dict[str, EntryPoint]:
    """Return the drivers for a rig by name. None is imported until it is loaded."""
    return {entry.name: entry for entry in entry_points(group=f"trundle.drivers.{rig}")}
