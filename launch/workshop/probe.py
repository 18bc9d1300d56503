"""Finds the launch file whose driver accepts what is on a port."""

from collections.abc import Callable, Sequence
from pathlib import Path

from trundle.drivers.transport import open_port
from trundle.launch.config import tables
from trundle.launch.config.config import configure
from trundle.launch.config.launch import Launch
from trundle.launch.workshop.opened import opened
from trundle.robot import InputError, TrundleError


def serial_launches() -> list[str]:
    """Return the shipped launch files that have a `[serial]` section."""
    paths = sorted(tables.SHIPPED.glob("*.toml"))
    return [path.stem for path in paths if "serial" in tables.read(path)]


def identify(port: str, launches: Sequence[str | Path], say: Callable[[str], None]) -> str:
    configs = [configure(Launch(file, port=port)) for file in launches or serial_launches()]
    # Other makers' robots go first. A Create has no checksum, and would obey a stray byte.
    configs.sort(key=lambda config: not (config.serial and config.serial.maker.stop_bytes))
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
