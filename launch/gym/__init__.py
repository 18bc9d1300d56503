"""Our rigs in Gymnasium. Importing this registers each shipped launch as `trundle/NAME-v0`."""

from importlib.util import find_spec

if not find_spec("gymnasium"):
    raise ModuleNotFoundError(
        'Gymnasium is not installed. In Trundle\'s folder, run `pip install ".[gymnasium]"`.',
        name="gymnasium",
    )

from trundle.launch.gym.registry import register_shipped

register_shipped()
