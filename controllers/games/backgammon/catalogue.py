"""Backgammon's controllers by name. The default comes first."""

from trundle.controllers.contract import Recipe
from trundle.controllers.games.backgammon.baselines import HEURISTIC, RANDOM
from trundle.controllers.games.backgammon.td import TD

CONTROLLERS: dict[str, Recipe] = {"td": TD, "heuristic": HEURISTIC, "random": RANDOM}
