"""A grid world, where what is learned can be compared with the exact answer."""

from functools import partial
from typing import Any
from zlib import crc32

import numpy as np

from trundle.controllers.contract import Agent, Recipe
from trundle.controllers.gridworld.catalogue import controllers_for
from trundle.controllers.gridworld.task import grid_task
from trundle.launch.rigs.gridworld.exam import LargestError, largest_error
from trundle.launch.rigs.gridworld.pictures import GridPictures
from trundle.launch.rigs.rig import Outcome, Rig
from trundle.robot.arrays import Floats, constant
from trundle.robot.errors import InputError
from trundle.robot.settings import Settings
from trundle.sim.games.gridworld.grid import Move
from trundle.sim.games.gridworld.model import Walk, walk
from trundle.sim.games.gridworld.settings import GridSettings
from trundle.sim.games.gridworld.solution import solve
from trundle.sim.games.gridworld.text import read_arrows


def _policy(world: GridSettings, typed: str) -> Floats:
    name, grid = typed.strip().lower(), world.cells()
    if name == "optimal":
        return constant(solve(world).best_moves)
    if name == "random":
        return constant(np.ones((len(grid.places), len(Move))))
    try:
        return constant([[move == way for way in Move] for move in read_arrows(typed, grid.rows)])
    except ValueError as error:
        raise InputError(
            f'controller.policy is not "optimal" or "random", and as a grid of arrows, {error}'
        ) from None


def _recipes(world: GridSettings) -> tuple[Recipe, dict[str, Recipe]]:
    task = Recipe(Settings, partial(grid_task, len(world.cells().places)))
    return task, controllers_for(world.gamma, world.most_return(), partial(_policy, world))


class GridWorldRig(Rig[Settings, GridSettings]):
    name = "gridworld"
    world_settings = GridSettings
    pictures = GridPictures
    task, controllers = _recipes(GridSettings())
    training = {"steps": 200_000, "trial_steps": 1000}
    actions = tuple(move.name for move in Move)
    measures = ("best_exit", "error")
    outcomes = (
        Outcome("score", "largest error |U - U*|", "error", "trials", lower_is_better=True),
        Outcome("best_exit", "of trials end at the best exit", "best_exit", "trials"),
        Outcome("moves", "moves a trial", "steps", "trials", lower_is_better=True),
    )

    def __init__(self, body: Settings, world: GridSettings) -> None:
        super().__init__(body, world)
        self.task, self.controllers = _recipes(world)

    def decision_s(self) -> float:
        return 0.8

    def model(self, rng: np.random.Generator) -> Walk:
        return walk(self.world, rng)

    def examiner(self, agent: Agent, measures: Floats) -> LargestError:
        return largest_error(self.world, agent, measures[-1:])

    def meaning(self) -> dict[str, Any]:
        """A policy fits wherever the walls are the same, whatever the rewards, starts and slip."""
        grid = self.world.cells()
        (width, height), walls = grid.size(), crc32(str(grid.places).encode())
        layout = f"{width} by {height}, with the walls {walls:08x}"
        return {"world.grid": layout, "world.gamma": self.world.gamma}
