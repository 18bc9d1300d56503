"""The helicopter's controllers by name. The default comes first."""

from functools import partial

from trundle.controllers.contract import Recipe
from trundle.controllers.helicopter.pegasus import PegasusSettings, pegasus
from trundle.controllers.helicopter.pilot import hand_coded
from trundle.controllers.random import random_controls
from trundle.robot.helicopter.pattern import Pattern
from trundle.robot.helicopter.reading import STICK_RANGES
from trundle.robot.settings import Settings


def controllers_for(pattern: Pattern) -> dict[str, Recipe]:
    return {
        "pegasus": Recipe(PegasusSettings, partial(pegasus, pattern)),
        "hand-coded": Recipe(Settings, lambda problem, rng, settings: hand_coded(pattern)),
        "random": Recipe(
            Settings, lambda problem, rng, settings: random_controls(STICK_RANGES, rng)
        ),
    }
