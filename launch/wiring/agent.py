"""Builds the task and the controller."""

from typing import Any

import numpy as np

from trundle.controllers.contract import Agent
from trundle.launch.config.config import Config
from trundle.launch.config.plugins import find_class, recipe_for
from trundle.robot.errors import InputError


def build_agent(config: Config, rng: np.random.Generator) -> Agent:
    def plug_in(name: str, *methods: str) -> Any:
        """Build a user's class that the task's settings name, such as a behaviour."""
        recipe = recipe_for(find_class(name, config.path.parent), ["body"], methods)
        if any(field.is_required() for field in recipe.settings.model_fields.values()):
            raise InputError(
                f"{name} is built from the body alone. Give its other parameters defaults."
            )
        return recipe.build(config.rig.body, settings=recipe.settings())

    body, in_flight = config.rig.body, config.timing.in_flight
    task, problem = config.task.maker.build(body, settings=config.task.settings, plug_in=plug_in)
    if in_flight:
        task, problem = config.robot_rig.delayed(task, problem, in_flight)
    controller = config.controller.maker.build(problem, rng, settings=config.controller.settings)
    if in_flight and config.controller.built_in:
        controller = config.robot_rig.foreseeing(controller, task)
    return Agent(task, controller, problem)
