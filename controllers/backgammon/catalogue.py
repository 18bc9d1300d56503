"""Backgammon's controllers by name. The default comes first."""

from trundle.controllers.backgammon.baselines import HEURISTIC, RANDOM
from trundle.controllers.backgammon.td import TD
from trundle.controllers.contract import Recipe

CONTROLLERS: dict[str, Recipe] = {"td": TD, "heuristic": HEURISTIC, "random": RANDOM}
