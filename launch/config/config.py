"""Checks a launch file's sections, before any port is opened."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, NamedTuple, Self, TypeVar

from pydantic import Field, model_validator

from trundle.controllers.contract import Recipe
from trundle.drivers.driver import Driver, installed
from trundle.launch.config import tables
from trundle.launch.config.launch import Launch
from trundle.launch.config.plugins import (
    controller_recipe,
    find_class,
    find_maker,
    name_of,
    task_recipe,
)
from trundle.launch.config.rigs import check_complete, find_rig
from trundle.launch.config.sections import section
from trundle.launch.config.tables import Table
from trundle.launch.rigs import RIGS, rig_named
from trundle.launch.rigs.rig import Rig, RobotRig
from trundle.launch.storage.migration import former_settings
from trundle.launch.storage.policy import Policy
from trundle.launch.storage.timing import Timing
from trundle.robot.errors import InputError, unknown
from trundle.robot.limits import Limits
from trundle.robot.ranges import lowest
from trundle.robot.settings import Settings

MOST_STEPS = 10**15
SECTIONS = ("robot", "world", "task", "controller", "train", "serial", "limits", "mock")

T = TypeVar("T")
MakerT = TypeVar("MakerT", Recipe, Driver)


class Training(Settings):
    """The `[train]` section. Training ends at the first of three counts; 0 leaves one out."""

    steps: int = Field(0, ge=0, le=MOST_STEPS)
    """Decisions to learn for."""
    trials: int = Field(0, ge=0, le=MOST_STEPS)
    """Trials to learn for."""
    hold_trials: int = Field(0, ge=0, le=MOST_STEPS)
    """Trials in a row that each last to the time limit."""
    trial_steps: int = Field(ge=1, le=MOST_STEPS)
    """The time limit of a trial, in decisions. It holds in scoring too."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (self.steps or self.trials):
            raise ValueError("training might never end. Set steps or trials above 0.")
        return self


class Chosen(NamedTuple, Generic[MakerT]):
    """A section that names one of several things, and holds that one's settings."""

    name: str
    maker: MakerT
    settings: Settings

    @property
    def built_in(self) -> bool:
        return ":" not in self.name


@dataclass(frozen=True)
class Config:
    """Everything about a run but its seed."""

    launch: Launch
    path: Path  # For gym:ID there is no such file. Its name and its folder still serve.
    rig_name: str  # As a launch file gives it: a built-in name, module:Class or gym:ID.
    rig: Rig
    task: Chosen[Recipe]
    controller: Chosen[Recipe]
    train: Training
    serial: Chosen[Driver] | None
    limits: Limits
    mock: Settings
    timing: Timing

    @property
    def robot_rig(self) -> RobotRig:
        return _robot(self.rig)

    def describe_limits(self) -> str:
        """Put into words those that bind this robot."""
        return self.limits.describe(self.robot_rig.limits)

    def with_fresh_starts(self) -> "Config":
        """Return these settings as scoring needs them: no trial depends on the one before."""
        return replace(self, rig=self.rig.with_fresh_starts())

    def meaning(self) -> Table:
        """Return what states and actions stand for. A policy fits only where this is the same."""
        name, _, settings = self.task
        # Any setting of a user's task may change what its states mean.
        own = settings.meaning() if self.task.built_in else {"task": settings.as_table()}
        if not self.controller.maker.uses_states:
            own = {}
        return {"rig": self.rig.name, **self.rig.meaning(), "task.name": name, **own}

    def as_table(self) -> Table:
        """Return the launch file that says all this outright."""
        table = {
            "rig": self.rig_name,
            "robot": self.rig.body.as_table(),
            "world": self.rig.world.as_table(),
            "task": {"name": self.task.name, **self.task.settings.as_table()},
            "controller": {"name": self.controller.name, **self.controller.settings.as_table()},
            "train": self.train.as_table(),
            "limits": self.limits.as_table(),
            "mock": self.mock.as_table(),
        }
        if self.serial:
            table["serial"] = {"driver": self.serial.name, **self.serial.settings.as_table()}
        return table


def configure(launch: Launch, policy: Policy | None = None, saved: Path | None = None) -> Config:
    """Read a launch, or the file that a run `saved` in its place, and apply the overrides."""
    path, written = tables.load(launch.file, saved)
    overrides = tables.nested(launch.settings)
    try:
        config = _checked(launch, path, written, overrides, policy)
        if saved:
            config = _as_stored(config, tables.merged(written, overrides))
    except InputError as error:
        raise InputError(f"{saved or launch.file}: {error}") from None
    if policy:
        policy.check_fits(config.meaning())
    return config


def _checked(
    launch: Launch, path: Path, written: Table, overrides: Table, policy: Policy | None
) -> Config:
    for key, value in [*written.items(), *overrides.items()]:
        if key not in (*SECTIONS, "rig"):
            raise InputError(unknown("section", key, SECTIONS))
        if key != "rig" and not isinstance(value, dict):
            raise InputError(f"{key} is a section. Set a key in it, as in {key}.KEY=VALUE.")
    table: Table = {name: {} for name in SECTIONS} | tables.merged(written, overrides)
    if "rig" not in table:
        raise InputError(f'no rig is named. Begin with rig = "NAME", one of: {", ".join(RIGS)}.')
    rig_name, kind = find_rig(_name(table["rig"]), path.parent, table["world"])
    rig = kind(
        section("robot", kind.body_settings, table["robot"]),
        section("world", kind.world_settings, table["world"]),
    )
    check_complete(rig_name, rig)
    if policy:
        policy.check_fits({"rig": rig.name})
    if launch.backend != "fast":
        _robot(rig)
    if launch.backend == "serial" and not table["serial"]:
        raise InputError(
            "there is no [serial] section, so no robot to talk to. Use a launch file that has "
            "one, such as pusher-kit."
        )
    return Config(
        launch=launch,
        path=path,
        rig_name=rig_name,
        rig=rig,
        task=_task(table["task"], policy, rig, path),
        controller=_controller(launch, written, overrides, policy, rig, path),
        train=section("train", Training, {**rig.training, **table["train"]}),
        serial=_serial(table["serial"], rig) if table["serial"] else None,
        limits=section("limits", Limits, table["limits"]),
        mock=section("mock", kind.mock_settings, table["mock"]),
        timing=_timing(rig, policy),
    )


def _as_stored(config: Config, table: Table) -> Config:
    """A run folder names every setting. One that it lacks was added after it was written."""

    def former(name: str, chosen: Chosen[Recipe]) -> Chosen[Recipe]:
        lacking = chosen.maker.settings.model_fields.keys() - table.get(name, {})
        update = former_settings(name, lacking) if chosen.built_in else {}
        return chosen._replace(settings=chosen.settings.model_copy(update=update))

    config = replace(config, task=former("task", config.task))
    if config.controller.name != table.get("controller", {}).get("name"):  # Another was asked for.
        return config
    return replace(config, controller=former("controller", config.controller))


def _robot(rig: Rig) -> RobotRig:
    if not isinstance(rig, RobotRig):
        raise InputError(
            f"{rig.name} runs only in fast: it has no robot, mock or PyBullet world. "
            "Drop --backend and --port."
        )
    return rig


def _task(table: Table, policy: Policy | None, rig: Rig, path: Path) -> Chosen[Recipe]:
    name = _name(table.get("name", rig.name))
    if ":" in name:
        recipe = task_recipe(find_class(name, path.parent))
    else:
        own = rig.task_for(policy.meaning) if policy else rig.task
        recipe = _among("task", name, {rig.name: own})
    return Chosen(name, recipe, section("task", recipe.settings, table, "name"))


def _controller(
    launch: Launch, written: Table, overrides: Table, policy: Policy | None, rig: Rig, path: Path
) -> Chosen[Recipe]:
    """Layer a policy's settings, then the file's if they are for this controller, then the rest."""
    in_file, on_top = written.get("controller", {}), overrides.get("controller", {})
    file_name = _name(in_file.get("name", next(iter(rig.controllers))))
    asked = launch.controller or on_top.get("name")
    name = _name(asked or (policy.controller if policy else file_name))
    if policy and name != policy.controller:
        raise InputError(
            f"the policy belongs to the controller {policy.controller}, not {name}. "
            "Drop --controller, or give another policy."
        )
    if ":" in name and not asked and name != file_name:
        raise InputError(
            f"the policy needs the class {name}, and a policy never imports code. "
            f"If you trust that class, add --controller {name}."
        )
    if ":" in name:
        maker = asked if isinstance(asked, type) else find_maker(name, path.parent)
        recipe = controller_recipe(maker)
    else:
        _check_fits(name, rig)
        recipe = _among("controller", name, rig.controllers)
    table = (in_file if name == file_name else {}) | on_top
    if policy:
        former = {} if ":" in name else former_settings("controller", recipe.settings.model_fields)
        table = former | policy.settings | table
    return Chosen(name, recipe, section("controller", recipe.settings, table, "name"))


def _check_fits(controller: str, rig: Rig) -> None:
    if controller not in rig.controllers:
        owners = [other for other in RIGS if controller in rig_named(other).controllers]
        if owners:
            reason = rig.unfit.get(controller, f"it is for {' and '.join(owners)}")
            raise InputError(
                f"the controller {controller} does not fit {rig.name}: {reason}. "
                f"Choose from: {', '.join(rig.controllers)}."
            )


def _serial(table: Table, rig: Rig) -> Chosen[Driver]:
    name = _name(table.get("driver", ""))
    driver = _among("serial.driver", name, installed(rig.name)).load()
    return Chosen(name, driver, section("serial", driver.settings, table, "driver"))


def _timing(rig: Rig, policy: Policy | None) -> Timing:
    """Return the world's timing. A policy brings along the actions in flight that it needs."""
    if not isinstance(rig, RobotRig):
        return Timing()
    most_delay_s = rig.world.longest_delay_s
    in_flight = max(rig.in_flight(most_delay_s), policy.timing.in_flight if policy else 0)
    return Timing(lowest(rig.world.delay_s), most_delay_s, in_flight)


def _name(value: object) -> str:
    if isinstance(value, Recipe):
        raise InputError('a Recipe has no name to be saved under. Give it as "module:NAME".')
    name = name_of(value) if isinstance(value, type) else str(value)
    if "\\" in name:
        raise InputError(f"{name} has a backslash. Give a name or module:Class, and not a path.")
    return name if ":" in name else name.lower()


def _among(kind: str, name: str, known: Mapping[str, T]) -> T:
    if name not in known:
        raise InputError(unknown(kind, name, known))
    return known[name]
