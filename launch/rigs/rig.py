"""What `launch` must know of a rig: a robot, a game or a textbook world."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np

from trundle.controllers.contract import Agent, Recipe
from trundle.launch.pictures.pictures import Pictures
from trundle.launch.rigs.examiner import Examiner, Unexamined
from trundle.launch.rigs.spaces import Spaces
from trundle.robot import Clock, Robot
from trundle.robot.arrays import Floats
from trundle.robot.interface import World, checked_action
from trundle.robot.limits import Limits
from trundle.robot.settings import Settings


class Outcome(NamedTuple):
    """A figure to report: `scale` times one column of the trials, divided by another."""

    name: str
    unit: str
    column: str
    per: str  # "steps" or "trials".
    scale: float = 1.0
    lower_is_better: bool = False


class Rig(ABC):
    """Runs in `fast`. A rig that needs its settings for it may set an attribute in `__init__`."""

    name: str
    body_settings: ClassVar[type[Settings]] = Settings
    world_settings: ClassVar[type[Settings]] = Settings
    mock_settings: ClassVar[type[Settings]] = Settings
    pictures: ClassVar[type[Pictures]] = Pictures
    task: Recipe
    controllers: Mapping[str, Recipe]  # The default comes first.
    unfit: ClassVar[Mapping[str, str]] = {}  # Why some other rig's controller will not do.
    training: Mapping[str, int]  # The defaults of `[train]`.
    scored_trials: ClassVar[int] = 100  # The default of `--trials` in `fast`.
    solvable: ClassVar[bool] = False  # Whether lasting a whole trial is the aim.
    actions: tuple[str, ...]  # Their names, or those of a continuous action's components.
    measures: ClassVar[tuple[str, ...]]  # Names what `World.measures` returns, then any marks.
    outcomes: ClassVar[tuple[Outcome, ...]]  # The score comes first.
    # What only one command needs is named as module:NAME, and imported when that command runs.
    checks: ClassVar[str] = ""  # The `Kit` of `check` and `teleop`.
    calibration: ClassVar[str] = ""  # The `Kit` of `calibrate`.
    match: ClassVar[str] = ""  # The `Match` of `play`.
    conformance: ClassVar[str] = ""  # A module of tests that the conformance suite adds.

    def __init__(self, body: Any, world: Any) -> None:
        self.body = body
        self.world = world

    @abstractmethod
    def decision_s(self) -> float:
        """Return about how long one decision takes in real time."""

    @abstractmethod
    def model(self, rng: np.random.Generator) -> World[Any]:
        """Return the compiled model."""

    def training_model(self, rng: np.random.Generator) -> World[Any]:
        """Return the model to learn in, where that is not the one to be scored in."""
        return self.model(rng)

    def examiner(self, agent: Agent, measures: Floats) -> Examiner:
        """Return what marks the agent's knowledge, in the last of each trial's `measures`."""
        return Unexamined()

    def checked(self, action: Any) -> Any:
        """Return a Python caller's action as the model takes it, or refuse it."""
        return checked_action(action, len(self.actions))

    def action_name(self, action: Any) -> str:
        if isinstance(action, Iterable):  # Continuous.
            named = zip(self.actions, action, strict=False)
            return ", ".join(f"{name} {number:.3f}" for name, number in named)
        return self.actions[action] if action in range(len(self.actions)) else f"move {action}"

    def meaning(self) -> dict[str, Any]:
        """Return the settings that decide what a policy's states and actions stand for."""
        body: Settings = self.body
        return body.meaning()

    def truth(self, scene: Any) -> dict[str, Any]:
        """Return, as JSON, what the model or a simulated device knows and no sensor gives."""
        return {}

    def spaces(self, task: Any) -> Spaces:
        """Describe the rig to Gymnasium. `task` is the `[task]` section."""
        return Spaces()

    def exact_scores(self) -> dict[str, float]:
        """Return what can be computed of the fast model, to report beside a score there."""
        return {}


class RobotRig(Rig):
    """Runs on every backend."""

    @abstractmethod
    def bullet(self, rng: np.random.Generator, gui: bool, **timing: float) -> Any:
        """Return the device in PyBullet. `timing` may set its `period_s`."""

    @abstractmethod
    def stand_in(self, rng: np.random.Generator, period_s: float) -> Any:
        """Return a device on the fast model's physics, for emulators where PyBullet is absent."""

    @abstractmethod
    def robot(self, device: Any, clock: Clock, scene: Any, limits: Limits | None) -> Robot[Any]:
        """Return the robot above a device. `scene` is the simulated device, if there is one."""

    @abstractmethod
    def mock(self, script: Any, clock: Clock) -> Robot[Any]: ...
