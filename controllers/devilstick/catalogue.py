"""The devil stick's controllers by name. The default comes first."""

from trundle.controllers.contract import Recipe
from trundle.controllers.devilstick.fixed import FixedThrow
from trundle.controllers.devilstick.juggler import JUGGLER
from trundle.controllers.random import random_controls
from trundle.robot.devilstick import Hit
from trundle.robot.settings import Settings


def controllers_for(steady_hit: Hit) -> dict[str, Recipe]:
    """Only the baseline is told the hit that would juggle for ever without noise."""
    return {
        "lwr": JUGGLER,
        "hand-coded": Recipe(Settings, lambda problem, rng, settings: FixedThrow(steady_hit)),
        "random": Recipe(
            Settings, lambda problem, rng, settings: random_controls(problem.body.ranges(), rng)
        ),
    }
