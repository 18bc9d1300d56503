"""Keep the pole up and the cart on its track. The state is the box that the reading falls in."""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from trundle.controllers.contract import Numbered, Problem, Recipe, Symmetry, Task
from trundle.robot.arrays import constant
from trundle.robot.cartpole import Body, Push, Reading
from trundle.robot.kernel import kernel, part
from trundle.robot.settings import Settings

MOST_BOXES = 1_000_000


@part
class Balance(NamedTuple):
    """The only reward is -1, for failing."""

    # Tuples, which stay in registers. Each ends in infinity, since numba cannot walk an empty one.
    position_edges_m: tuple[float, ...]
    velocity_edges_m_per_s: tuple[float, ...]
    angle_edges_rad: tuple[float, ...]
    rate_edges_rad_per_s: tuple[float, ...]
    most_position_m: float
    most_angle_rad: float

    def begin(self, reading: Reading) -> None:
        pass

    def judge(self, before: Any, reading: Reading) -> tuple[float, bool]:
        off_track = abs(reading.position_m) > self.most_position_m
        failed = bool(off_track or abs(reading.angle_rad) > self.most_angle_rad)
        return -1.0 if failed else 0.0, failed

    def observe(self, reading: Reading) -> Numbered[Reading]:
        box = _cut(0, reading.position_m, self.position_edges_m)
        box = _cut(box, reading.velocity_m_per_s, self.velocity_edges_m_per_s)
        box = _cut(box, reading.angle_rad, self.angle_edges_rad)
        return Numbered(reading, _cut(box, reading.rate_rad_per_s, self.rate_edges_rad_per_s))


@kernel
def _cut(box: int, value: float, edges: tuple[float, ...]) -> int:
    """Divide a box along one more axis. A value on an edge belongs below it."""
    box *= len(edges)
    for edge in edges:
        box += int(value > edge)
    return box


def _rising(edges: tuple[float, ...]) -> tuple[float, ...]:
    if any(low >= high for low, high in pairwise(edges)):
        raise ValueError("edges must rise. Sort them, and remove repeats.")
    return edges


Edges = Annotated[tuple[float, ...], Field(max_length=100), AfterValidator(_rising)]


class TaskSettings(Settings):
    """The `[task]` section of a cart-pole's launch file. The default edges are the classic ones."""

    position_edges_m: Edges = (-0.8, 0.8)
    """Where the boxes divide the cart's position. Up to 100 rising edges, as on every axis."""
    velocity_edges_m_per_s: Edges = (-0.5, 0.5)
    """Where the boxes divide the cart's velocity."""
    angle_edges_deg: Edges = (-6, -1, 0, 1, 6)
    """Where the boxes divide the pole's angle from upright."""
    rate_edges_deg_per_s: Edges = (-50, 50)
    """Where the boxes divide the pole's rate of turn."""
    most_position_m: float = Field(2.4, gt=0, le=1000)
    """A trial fails with the cart further than this from the middle."""
    most_angle_deg: float = Field(12, gt=0, le=90)
    """A trial fails with the pole further than this from upright."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.boxes() > MOST_BOXES:
            raise ValueError(
                f"the edges make {self.boxes():,} boxes, and a table may have {MOST_BOXES:,}. "
                "Use fewer edges."
            )
        return self

    def axes(self) -> dict[str, tuple[float, ...]]:
        return {name: edges for name, edges in self if "_edges_" in name}

    def boxes(self) -> int:
        return math.prod(len(edges) + 1 for edges in self.axes().values())

    def meaning(self) -> dict[str, Any]:
        return {f"task.{name}": list(edges) for name, edges in self.axes().items()}


@dataclass(frozen=True)
class BalanceProblem(Problem):
    """Also tells a controller how far the cart and the pole may go."""

    only_failure_counts: bool = True
    task: TaskSettings = field(default_factory=TaskSettings)


def _build(body: Body, settings: TaskSettings, plug_in: object) -> tuple[Task[Any], Problem]:
    balance = Balance(
        (*settings.position_edges_m, math.inf),
        (*settings.velocity_edges_m_per_s, math.inf),
        (*map(math.radians, settings.angle_edges_deg), math.inf),
        (*map(math.radians, settings.rate_edges_deg_per_s), math.inf),
        settings.most_position_m,
        math.radians(settings.most_angle_deg),
    )
    boxes, symmetry = settings.boxes(), None
    if all(edges == tuple(-edge for edge in edges[::-1]) for edges in settings.axes().values()):
        reversed_boxes = constant(np.arange(boxes)[::-1], np.int64)
        symmetry = Symmetry(reversed_boxes, constant([Push.RIGHT, Push.LEFT], np.int64))
    return balance, BalanceProblem(len(Push), boxes, (), body, symmetry, task=settings)


TASK = Recipe(TaskSettings, _build)
