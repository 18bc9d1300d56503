"""Finds the rig that a launch file names: a built-in, module:Class, or gym:ID."""

import inspect
from collections.abc import Collection
from pathlib import Path
from pkgutil import resolve_name

from trundle.launch.config.plugins import find_class, find_module
from trundle.launch.config.tables import GYM, names_an_environment
from trundle.launch.rigs import GYM_RIG, rig_named
from trundle.launch.rigs.rig import Rig, RobotRig
from trundle.robot.errors import InputError
from trundle.sim.flaws.settings import Flaws

REQUIRED = ("name", "task", "controllers", "training", "actions", "measures", "outcomes")


def find_rig(name: str, beside: Path, world_keys: Collection[str]) -> tuple[str, type[Rig]]:
    """Return the name as a clean file would write it, and the class."""
    if names_an_environment(name):
        return _environment(name[len(GYM) :], beside, world_keys)
    if ":" not in name:
        return name.lower(), rig_named(name.lower())
    kind = find_class(name, beside)
    if not issubclass(kind, Rig):
        raise InputError(f"{name} is not a rig. Derive it from trundle.launch.rigs.rig.Rig.")
    if inspect.isabstract(kind):
        missing = ", ".join(f"{method}()" for method in sorted(kind.__abstractmethods__))
        raise InputError(f"{name} cannot be built. Give it {missing}.")
    if issubclass(kind, RobotRig) and not issubclass(kind.world_settings, Flaws):
        raise InputError(
            f"{name} is a robot, so its world may have a delay. "
            "Derive its world_settings from trundle.sim.flaws.settings.Flaws."
        )
    return name, kind


def check_complete(name: str, rig: Rig) -> None:
    if missing := [member for member in REQUIRED if not hasattr(rig, member)]:
        raise InputError(f"{name} has no {', '.join(missing)}. Set each in the class.")


def _environment(name: str, beside: Path, world_keys: Collection[str]) -> tuple[str, type[Rig]]:
    try:
        gym_rig = resolve_name(GYM_RIG)
    except ModuleNotFoundError as error:
        raise InputError(str(error)) from None
    module, colon, env_id = name.rpartition(":")
    if colon:
        find_module(module, beside)
    kind = gym_rig(env_id, world_keys)
    return f"{GYM}{module}{colon}{kind.spec.id}", kind
