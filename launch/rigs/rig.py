"""What `launch` must know of a rig: a robot, a game or a textbook world."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, Generic, Self

import numpy as np
from typing_extensions import TypeVar  # Before Python 3.13, typing's takes no default.

from trundle.controllers.contract import Agent, Controller, Problem, Recipe, Task
from trundle.drivers.guardian.port import GuardedPort
from trundle.launch.pictures.outcome import Outcome as Outcome  # Every rig needs it.
from trundle.launch.pictures.pictures import Pictures
from trundle.launch.rigs.examiner import Examiner, Unexamined
from trundle.launch.rigs.spaces import Spaces
from trundle.robot import Clock, Robot
from trundle.robot.arrays import Floats
from trundle.robot.device import Device
from trundle.robot.interface import World, checked_action
from trundle.robot.limits import Limits
from trundle.robot.settings import Settings
from trundle.sim.flaws.settings import Flaws

BodyT = TypeVar("BodyT", bound=Settings, default=Any)
WorldT = TypeVar("WorldT", bound=Settings, default=Any)
FlawsT = TypeVar("FlawsT", bound=Flaws, default=Any)
DeviceT = TypeVar("DeviceT", bound=Device, default=Any)
Scene = Any  # The fast model or a simulated device. Only its own rig looks inside one.


class Rig(ABC, Generic[BodyT, WorldT]):
    """Runs in `fast`. A rig that needs its settings for it may set an attribute in `__init__`."""

    name: str
    body_settings: ClassVar[type[Settings]] = Settings  # Of `[robot]`, and so of `self.body`.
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
    checks: ClassVar[str] = ""  # The `Checks` of `check` and `teleop`.
    calibration: ClassVar[str] = ""  # The `Procedure` of `calibrate`.
    match: ClassVar[str] = ""  # The `Match` of `play`.
    conformance: ClassVar[str] = ""  # A module of tests that the conformance suite adds.

    def __init__(self, body: BodyT, world: WorldT) -> None:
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
        return self.body.meaning()

    def task_for(self, meaning: Mapping[str, Any]) -> Recipe:
        """Return `task`, with any defaults that a policy of this meaning brings along."""
        return self.task

    def truth(self, scene: Scene) -> dict[str, Any]:
        """Return, as JSON, what the scene knows and no sensor gives."""
        return {}

    def spaces(self, task: Settings) -> Spaces:
        """Describe the rig to Gymnasium. `task` is the `[task]` section."""
        return Spaces()

    def exact_scores(self) -> dict[str, float]:
        """Return what can be computed of the fast model, to report beside a score there."""
        return {}

    def with_world(self, **changes: object) -> Self:
        """Return this rig with some of `[world]` changed. The new values are not checked."""
        return type(self)(self.body, self.world.model_copy(update=changes))

    # For a world that trials use up, as a pusher does its room.

    def runs_down(self, on_hardware: bool) -> bool:
        """Say whether each trial finds the world as the last left it, with less to gain."""
        return False

    def with_fresh_starts(self) -> Self:
        """Return this rig with its simulated world laid out afresh for each trial."""
        return self

    def put_back(self, scene: Scene) -> bool:
        """Do in a simulator what a person is asked to do, if it is set to. Say whether it was."""
        return False


class RobotRig(Rig[BodyT, FlawsT], Generic[BodyT, FlawsT, DeviceT]):
    """Runs on every backend. Its body has `within(limits)`, and its world is a kind of `Flaws`."""

    world_settings: ClassVar[type[Flaws]] = Flaws
    caution: ClassVar[str] = "Clear its way."  # The operator reads this before real motors move.
    limits: ClassVar[tuple[str, ...]] = ("run_time_s",)  # The keys of `[limits]` that bind it.
    # Puts a lease on a device's motion. A driver that has `stop_bytes` needs it.
    leased: Callable[[DeviceT, GuardedPort], DeviceT] | None = None

    @abstractmethod
    def bullet(self, rng: np.random.Generator, gui: bool, period_s: float | None = None) -> DeviceT:
        """Return the device in PyBullet. An emulator asks for its own `period_s`."""

    @abstractmethod
    def stand_in(self, rng: np.random.Generator, period_s: float) -> DeviceT:
        """Return a device on the fast model's physics, for emulators where PyBullet is absent."""

    @abstractmethod
    def robot(
        self, device: DeviceT, clock: Clock, scene: Scene, limits: Limits | None
    ) -> Robot[Any]:
        """Return the robot above a device. On hardware, `scene` is None."""

    @abstractmethod
    def mock(self, script: Any, clock: Clock) -> Robot[Any]:
        """Return the robot that plays the `[mock]` section."""

    # For a robot that decides again before its last action has shown, as a cart-pole does.

    def in_flight(self, delay_s: float) -> int:
        """Return how many of the latest actions a reading may not show yet."""
        return 0

    def delayed(
        self, task: Task[Any], problem: Problem, in_flight: int
    ) -> tuple[Task[Any], Problem]:
        """Return a task that also observes the actions in flight, and its problem."""
        return task, problem

    def foreseeing(self, controller: Controller[Any, Any], task: Task[Any]) -> Controller[Any, Any]:
        """Return a built-in controller that allows for what a `delayed` task observes."""
        return controller

    def settings_for(self, delay_s: float) -> dict[str, float]:
        """Return what `--set` must change, to train for this delay."""
        return {"world.delay_s": delay_s}
