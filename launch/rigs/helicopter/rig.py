"""The helicopter: it hovers, upright or inverted, or flies a circle."""

from typing import Any

import numpy as np

from trundle.controllers.helicopter.catalogue import controllers_for
from trundle.controllers.helicopter.task import FLIGHT_STEPS, TRACKING
from trundle.launch.rigs.helicopter.pictures import HelicopterPictures
from trundle.launch.rigs.helicopter.spaces import helicopter_spaces
from trundle.launch.rigs.rig import Outcome, Rig
from trundle.launch.rigs.spaces import Spaces
from trundle.robot.controls import checked_controls
from trundle.robot.helicopter.pattern import PATTERNS
from trundle.robot.helicopter.reading import PERIOD_S, STICKS
from trundle.robot.settings import Settings
from trundle.sim.fast.helicopter import HelicopterModel, Sky, helicopter_model


class HelicopterRig(Rig[Settings, Sky]):
    name = "helicopter"
    world_settings = Sky
    pictures = HelicopterPictures
    task = TRACKING
    controllers = controllers_for(PATTERNS["hover"])
    training = {"trials": 30, "hold_trials": 2, "trial_steps": FLIGHT_STEPS}
    solvable = True
    actions = STICKS
    measures = ("summed_error_m", "crashed")
    outcomes = (
        Outcome("score", "return a flight", "reward", "trials"),
        Outcome("error_m", "m from the target", "summed_error_m", "steps", lower_is_better=True),
        Outcome("crashed", "of flights crashed", "crashed", "trials", lower_is_better=True),
    )

    def __init__(self, body: Settings, world: Sky) -> None:
        super().__init__(body, world)
        self.pattern = PATTERNS[world.pattern]
        self.controllers = controllers_for(self.pattern)

    def decision_s(self) -> float:
        return PERIOD_S

    def model(self, rng: np.random.Generator) -> HelicopterModel:
        return helicopter_model(self.world, rng)

    def checked(self, action: Any) -> tuple[float, ...]:
        return checked_controls(action, self.actions)

    def meaning(self) -> dict[str, Any]:
        return {"world.pattern": self.world.pattern}

    def spaces(self, task: Settings) -> Spaces:
        return helicopter_spaces()
