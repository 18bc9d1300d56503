"""Keep the stick in the air."""

from collections.abc import Callable
from typing import Any, NamedTuple

from trundle.controllers.contract import Problem, Recipe
from trundle.robot.devilstick import CONTROLS, Body, Reading
from trundle.robot.kernel import part
from trundle.robot.settings import Settings


@part
class Juggling(NamedTuple):
    """Pays 1 for each hit that the other hand can answer."""

    def begin(self, reading: Reading) -> None:
        pass

    def judge(self, before: Reading, reading: Reading) -> tuple[float, bool]:
        return 0.0 if reading.dropped else 1.0, reading.dropped

    def observe(self, reading: Reading) -> Reading:
        return reading


def _build(body: Body, settings: Settings, plug_in: Callable[..., Any]) -> tuple[Juggling, Problem]:
    return Juggling(), Problem(len(CONTROLS), 1, (), body)


JUGGLING = Recipe(Settings, _build)
