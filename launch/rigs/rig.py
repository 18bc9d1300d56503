"""What `launch` must know of a rig."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np

from trundle.controllers.contract import Recipe
from trundle.robot import Clock, Robot
from trundle.robot.interface import World
from trundle.robot.limits import Limits
from trundle.robot.settings import Settings


class Outcome(NamedTuple):
    """A figure to report: `scale` times one column of the trials, divided by another."""

    name: str
    unit: str
    column: str
    per: str  # "steps" or "trials".
    scale: float = 1.0


class Rig(ABC):
    name: ClassVar[str]
    body_settings: ClassVar[type[Settings]]
    world_settings: ClassVar[type[Settings]]
    mock_settings: ClassVar[type[Settings]]
    task: ClassVar[Recipe]
    controllers: ClassVar[Mapping[str, Recipe]]  # The default comes first.
    unfit: ClassVar[Mapping[str, str]] = {}  # Why some other rig's controller will not do.
    training: ClassVar[Mapping[str, int]]  # The defaults of `[train]`.
    solvable: ClassVar[bool] = False  # Whether lasting a whole trial is the aim.
    actions: ClassVar[tuple[str, ...]]
    measures: ClassVar[tuple[str, ...]]  # The names of what `World.measures` returns.
    outcomes: ClassVar[tuple[Outcome, ...]]  # The score comes first.

    def __init__(self, body: Any, world: Any) -> None:
        self.body = body
        self.world = world

    @abstractmethod
    def decision_s(self) -> float:
        """Return about how long one decision takes in real time."""

    @abstractmethod
    def model(self, rng: np.random.Generator) -> World[Any]:
        """Return the compiled model."""

    @abstractmethod
    def bullet(self, rng: np.random.Generator, gui: bool, **timing: float) -> Any:
        """Return the device in PyBullet. `timing` may set its `period_s`."""

    def stand_in(self, rng: np.random.Generator, period_s: float) -> Any:
        """Return a device on the fast model's physics, for emulators where PyBullet is absent."""
        raise NotImplementedError

    @abstractmethod
    def robot(self, device: Any, clock: Clock, scene: Any, limits: Limits | None) -> Robot[Any]:
        """Return the robot above a device. `scene` is the simulated device, if there is one."""

    @abstractmethod
    def mock(self, script: Any, clock: Clock) -> Robot[Any]: ...

    def truth(self, scene: Any) -> dict[str, Any]:
        """Return what a simulator knows and no sensor gives, for the step log."""
        return {}

    def exact_scores(self) -> dict[str, float]:
        """Return what can be computed of the fast model, to report beside a score there."""
        return {}
