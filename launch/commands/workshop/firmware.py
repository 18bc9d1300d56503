"""The sketch of a launch file."""

from pathlib import Path

from trundle.launch.config.config import Config
from trundle.robot import InputError


def sketch_for(config: Config, folder: Path | None) -> Path:
    # Here, because a driver is imported only when it is used.
    from trundle.drivers.arduino.settings import CartPoleSettings, PusherSettings, StumpySettings
    from trundle.drivers.arduino.sketch import write_sketch

    assert config.serial
    name, _, settings = config.serial
    if not isinstance(settings, PusherSettings | StumpySettings | CartPoleSettings):
        raise InputError(
            f"{config.launch.file} is for the {name} driver, whose robot comes with its own "
            'firmware. Give a launch file with serial.driver = "arduino", such as pusher-kit.'
        )
    folder = folder or Path(config.path.stem)
    return write_sketch(config.rig.name, config.rig.body, settings, folder)
