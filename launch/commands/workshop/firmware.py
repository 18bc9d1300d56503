"""The sketch of a launch file."""

from pathlib import Path

from trundle.launch.config.config import Config
from trundle.robot import InputError


def sketch_for(config: Config, folder: Path | None) -> Path:
    assert config.serial
    name, driver, settings = config.serial
    if not driver.firmware:
        raise InputError(
            f"{config.launch.file} is for the {name} driver, whose robot comes with its own "
            'firmware. Give a launch file with serial.driver = "arduino", such as pusher-kit.'
        )
    folder = folder or Path(config.path.stem)
    return driver.firmware(config.rig.body, settings, folder)
