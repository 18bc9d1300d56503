"""The devil stick: two hands keep a stick in the air by hitting it to each other."""

from typing import Any

import numpy as np

from trundle.controllers.devilstick.catalogue import controllers_for
from trundle.controllers.devilstick.task import JUGGLING
from trundle.launch.rigs.devilstick.pictures import DevilStickPictures
from trundle.launch.rigs.devilstick.spaces import devil_stick_spaces
from trundle.launch.rigs.rig import Outcome, Rig
from trundle.launch.rigs.spaces import Spaces
from trundle.robot.controls import checked_controls
from trundle.robot.devilstick import CONTROLS, Body
from trundle.robot.settings import Settings
from trundle.sim.fast.devilstick import (
    DevilStickModel,
    Throws,
    check_can_be_juggled,
    devil_stick_model,
    steady_juggle,
)


class DevilStickRig(Rig[Body, Throws]):
    name = "devilstick"
    body_settings = Body
    world_settings = Throws
    pictures = DevilStickPictures
    task = JUGGLING
    controllers = controllers_for(steady_juggle(Body(), Throws().throw_s)[1])
    training = {"trials": 200, "hold_trials": 3, "trial_steps": 1000}
    solvable = True
    actions = CONTROLS
    measures = ("summed_error_m",)
    outcomes = (
        Outcome("score", "hits", "steps", "trials"),
        Outcome("error_m", "m from a steady juggle", "summed_error_m", "steps", 1.0, True),
    )

    def __init__(self, body: Body, world: Throws) -> None:
        super().__init__(body, world)
        check_can_be_juggled(body, world)
        self.controllers = controllers_for(steady_juggle(body, world.throw_s)[1])

    def decision_s(self) -> float:
        return self.world.throw_s

    def model(self, rng: np.random.Generator) -> DevilStickModel:
        return devil_stick_model(self.body, self.world, rng)

    def checked(self, action: Any) -> tuple[float, ...]:
        return checked_controls(action, self.actions)

    def meaning(self) -> dict[str, Any]:
        """Stored hits are true of only one stick."""
        return {"robot.mass_kg": self.body.mass_kg, "robot.length_m": self.body.length_m}

    def spaces(self, task: Settings) -> Spaces:
        return devil_stick_spaces(self.body)
