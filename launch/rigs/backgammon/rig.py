"""Backgammon: it learns by playing itself, and is scored against a fixed opponent."""

from functools import partial
from typing import Literal

import numpy as np

from trundle.controllers.backgammon.baselines import Heuristic, RandomPlayer
from trundle.controllers.backgammon.catalogue import CONTROLLERS
from trundle.controllers.backgammon.task import backgammon_task
from trundle.controllers.contract import Recipe
from trundle.launch.rigs.backgammon.pictures import BackgammonPictures
from trundle.launch.rigs.backgammon.spaces import backgammon_spaces
from trundle.launch.rigs.rig import Outcome, Rig
from trundle.launch.rigs.spaces import Spaces
from trundle.robot.settings import Settings
from trundle.sim.games.backgammon.game import Contest, Game, game
from trundle.sim.games.backgammon.plays import MOST_PLAYS


class Opposition(Settings):
    opponent: Literal["heuristic", "random"] = "heuristic"
    """Whom the score is against. Training is always self-play."""


class BackgammonRig(Rig[Settings, Opposition]):
    name = "backgammon"
    world_settings = Opposition
    pictures = BackgammonPictures
    match = "trundle.launch.rigs.backgammon.match:BackgammonMatch"
    task = Recipe(Settings, partial(backgammon_task, MOST_PLAYS))
    controllers = CONTROLLERS
    training = {"trials": 200_000, "trial_steps": 10_000}
    scored_trials = 1000
    actions = tuple(f"play {index}" for index in range(MOST_PLAYS))
    measures = ("not_lost", "points", "gammons")
    outcomes = (
        Outcome("score", "of games not lost", "not_lost", "trials"),
        Outcome("points", "points a game", "points", "trials"),
    )

    def decision_s(self) -> float:
        return 1.0

    def model(self, rng: np.random.Generator) -> Contest:
        opponent = Heuristic() if self.world.opponent == "heuristic" else RandomPlayer(rng)
        return Contest(game(rng), opponent)

    def training_model(self, rng: np.random.Generator) -> Game:
        return game(rng)

    def spaces(self, task: Settings) -> Spaces:
        return backgammon_spaces()
