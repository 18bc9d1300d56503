"""One trial's values of the settings that may be ranges, in an array that checkpoints hold."""

from collections import namedtuple
from typing import Any, NamedTuple

import numpy as np

from trundle.robot.arrays import Floats, constant
from trundle.robot.kernel import part
from trundle.robot.ranges import highest, lowest, may_vary, middle
from trundle.robot.settings import Settings


@part
class Draws(NamedTuple):
    """A fixed setting takes nothing from the generator, so it shifts no other draw."""

    drawn: Floats  # Read it as `drawn[AT.delay_s]`, with the rig's own `AT`.
    lows: Floats
    highs: Floats
    rng: np.random.Generator

    def draw(self) -> None:
        for i in range(len(self.drawn)):
            if self.lows[i] < self.highs[i]:
                self.drawn[i] = self.lows[i] + (self.highs[i] - self.lows[i]) * self.rng.random()

    @property
    def vary(self) -> bool:
        return bool((self.lows < self.highs).any())

    @property
    def view(self) -> Floats:
        """`drawn`, for other parts to read. Being read-only, it is not saved a second time."""
        return constant(self.drawn.view())


def places_of(world: type[Settings], *masses: str) -> Any:
    """Return the place in `Draws.drawn` of each setting of a world, and of a body's masses."""
    names = [*may_vary(world), *masses]
    places: Any = namedtuple("Places", names)  # type: ignore[misc]  # Compiles to constants.
    return places(*range(len(names)))


def draws(places: Any, world: Settings, body: Settings, rng: np.random.Generator) -> Draws:
    """Until the first draw, each range is at its middle."""
    settings = dict(body) | dict(world)
    values = [settings[name] for name in places._fields]
    lows, highs = constant(list(map(lowest, values))), constant(list(map(highest, values)))
    return Draws(np.array(list(map(middle, values))), lows, highs, rng)
