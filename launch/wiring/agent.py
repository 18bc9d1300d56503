"""Builds the task and the controller."""

from dataclasses import replace
from typing import Any

import numpy as np

from trundle.controllers.cartpole.delay import InFlight, foreseeing
from trundle.controllers.cartpole.task import Balance
from trundle.controllers.contract import Agent, Problem
from trundle.launch.config.config import Config
from trundle.launch.config.plugins import find_class, name_of, recipe_for
from trundle.robot.errors import InputError


def build_agent(config: Config, rng: np.random.Generator) -> Agent:
    def plug_in(name: str, *methods: str) -> Any:
        recipe = recipe_for(find_class(name, config.path.parent), ["body"], methods)
        if any(field.is_required() for field in recipe.settings.model_fields.values()):
            raise InputError(
                f"{name} is built from the body alone. Give its other parameters defaults."
            )
        return recipe.build(config.rig.body, settings=recipe.settings())

    task = config.task.maker.build(config.rig.body, settings=config.task.settings, plug_in=plug_in)
    if ":" in config.task.name:
        task = task, getattr(task, "problem", None)
    task, problem = task
    if not isinstance(problem, Problem):
        raise InputError(f"{name_of(type(task))} has no problem. Set self.problem to a Problem.")
    in_flight = config.timing.in_flight
    if in_flight and isinstance(task, Balance):
        task, problem = InFlight(task, np.zeros(in_flight)), replace(problem, in_flight=in_flight)
    controller = config.controller.maker.build(problem, rng, settings=config.controller.settings)
    if isinstance(task, InFlight) and ":" not in config.controller.name:
        controller = foreseeing(controller, task)
    return Agent(task, controller, problem)
