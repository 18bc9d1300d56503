"""Someone else's Gymnasium environment, as a rig."""

import trundle.launch.gym  # noqa: F401  Registers our own ids, or says how to install Gymnasium.
