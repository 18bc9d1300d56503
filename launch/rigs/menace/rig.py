"""MENACE: matchboxes of beads learn noughts and crosses."""

from functools import cache, partial
from typing import Literal

import numpy as np

from trundle.controllers.contract import Recipe
from trundle.controllers.learning.credit import Monolithic, TaskState
from trundle.controllers.learning.fixed import FixedPolicy
from trundle.controllers.menace.cabinet import Cabinet, cabinet
from trundle.controllers.menace.menace import MenaceSettings, menace
from trundle.controllers.menace.task import TASK
from trundle.launch.rigs.menace.pictures import MenacePictures
from trundle.launch.rigs.menace.spaces import menace_spaces
from trundle.launch.rigs.rig import Outcome, Rig
from trundle.launch.rigs.spaces import Spaces
from trundle.robot.arrays import constant
from trundle.robot.settings import Settings
from trundle.sim.games.noughts.game import Contest, Game, game
from trundle.sim.games.noughts.rules import EMPTY, SQUARES, minimax, positions


class Opposition(Settings):
    opponent: Literal["perfect", "random", "itself"] = "perfect"
    """Who plays second, in training and scoring. The perfect one draws among its best moves."""


@cache
def _cabinet() -> Cabinet:
    return cabinet(positions().boards, positions().movers)


def _fixed_player(name: str, rng: np.random.Generator) -> Monolithic:
    preferences = minimax() if name == "perfect" else constant(positions().boards == EMPTY)
    return Monolithic(TaskState(len(preferences)), FixedPolicy(preferences, rng))


class MenaceRig(Rig[Settings, Opposition]):
    name = "menace"
    world_settings = Opposition
    pictures = MenacePictures
    match = "trundle.launch.rigs.menace.match:MenaceMatch"
    task = TASK
    controllers = {
        "menace": Recipe(MenaceSettings, partial(menace, _cabinet)),
        "perfect": Recipe(Settings, lambda problem, rng, settings: _fixed_player("perfect", rng)),
        "random": Recipe(Settings, lambda problem, rng, settings: _fixed_player("random", rng)),
    }
    training = {"trials": 20_000, "trial_steps": SQUARES}
    scored_trials = 1000
    actions = (*(f"square {square + 1}" for square in range(SQUARES)), "resign")
    measures = ("not_lost", "won", "lost", "resigned")
    outcomes = (
        Outcome("score", "of games not lost", "not_lost", "trials"),
        Outcome("won", "games won in 100", "won", "trials", 100),
        Outcome("lost", "games lost in 100", "lost", "trials", 100, lower_is_better=True),
    )

    def decision_s(self) -> float:
        return 2.4

    def model(self, rng: np.random.Generator) -> Contest | Game:
        if self.world.opponent == "itself":
            return game()
        return Contest(game(), _fixed_player(self.world.opponent, rng))

    def spaces(self, task: Settings) -> Spaces:
        return menace_spaces()
