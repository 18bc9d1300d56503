"""Finds the launch file whose driver accepts what is on a port."""

from collections.abc import Callable, Sequence
from pathlib import Path

from trundle.drivers.transport import open_port
from trundle.launch.config import tables
from trundle.launch.config.config import configure
from trundle.launch.config.launch import Launch
from trundle.launch.running.opened import opened
from trundle.robot import InputError, TrundleError


def serial_launches() -> list[str]:
    """Return the shipped launch files that have a `[serial]` section."""
    return [name for name, path in tables.shipped().items() if "serial" in tables.read(path)]


def identify(port: str, launches: Sequence[str | Path], say: Callable[[str], None]) -> str:
    """Send one driver's handshake only. A Create has no checksum, and would obey another's."""
    if not launches:
        raise InputError(
            "a probe must know which robot to expect, because one robot's handshake can start "
            f"another. Add --launch with your file, or one of: {', '.join(serial_launches())}."
        )
    configs = [configure(Launch(file, port=port)) for file in launches]
    drivers = sorted({config.serial.name for config in configs if config.serial})
    if len(drivers) > 1:
        raise InputError(
            f"those launch files are for different drivers ({', '.join(drivers)}), and one "
            "robot's handshake can start another. Give --launch only for the robot on this port."
        )
    if configs[0].launch.on_hardware:
        open_port(port).close()  # A missing or busy port is said once, not for each launch file.
    for config in configs:
        try:
            with opened(config, seed=0):
                return str(config.launch.file)
        except TrundleError as refusal:
            say(f"not {config.launch.file}: {refusal}")
    raise InputError(
        f"nothing that answers on {port} fits those launch files. Switch the robot on; on an "
        "Arduino, upload the sketch from `trundle firmware` first."
    )
