"""Users' own controllers, tasks and behaviours, named as module:Class."""

import inspect
import math
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from pydantic import create_model

from trundle.controllers.contract import Problem, Recipe
from trundle.robot.errors import InputError, unknown
from trundle.robot.settings import Settings


def name_of(cls: type) -> str:
    return f"{cls.__module__}:{cls.__qualname__}"


def find_class(name: str, beside: Path) -> type:
    found = find_maker(name, beside)
    if not isinstance(found, type):
        raise InputError(f"{name} is a Recipe, which only a controller may be. Name a class.")
    return found


def find_maker(name: str, beside: Path) -> type | Recipe:
    module_name, _, member = name.rpartition(":")
    if not member.isidentifier():
        raise InputError(f"'{name}' is not module:Class. For Mine in mine.py, write mine:Mine.")
    members = inspect.getmembers(find_module(module_name, beside))
    makers = {key: value for key, value in members if isinstance(value, type | Recipe)}
    if member not in makers:
        raise InputError(f"{module_name} has an {unknown('class', member, makers)}")
    return makers[member]


def find_module(name: str, beside: Path) -> ModuleType:
    """Import from beside the launch file, the working folder or the installed packages."""
    if not all(piece.isidentifier() for piece in name.split(".")):
        cause = "has a backslash, and a path is no module" if "\\" in name else "is no module"
        raise InputError(f"'{name}' {cause}. For Mine in lab/mine.py, write lab.mine:Mine.")
    folders = [str(beside.resolve()), str(Path.cwd())]
    sys.path[:0] = folders
    try:
        return import_module(name)
    except (ImportError, SyntaxError) as error:
        raise InputError(
            f"cannot import {name}: {error}. Put a working {name}.py beside the launch file "
            "or in the working folder."
        ) from None
    finally:
        for folder in folders:
            sys.path.remove(folder)


def controller_recipe(maker: type | Recipe) -> Recipe:
    if isinstance(maker, Recipe):
        return maker
    return recipe_for(maker, ["problem", "rng"], ["act", "learn", "end_trial"])


def task_recipe(cls: type) -> Recipe:
    """Wrap a class so that it builds what a built-in task's recipe does."""
    recipe = recipe_for(cls, ["body"], ["begin", "judge", "observe"])

    def build(body: Settings, settings: Settings, **unused: object) -> tuple[object, Problem]:
        task = recipe.build(body, settings=settings)
        if not isinstance(getattr(task, "problem", None), Problem):
            raise InputError(f"{name_of(cls)} has no problem. Set self.problem to a Problem.")
        return task, task.problem

    return recipe._replace(build=build)


def recipe_for(cls: type, given: Sequence[str], methods: Sequence[str]) -> Recipe:
    """Wrap a class. Its constructor takes the `given` arguments, then its own settings."""
    name = name_of(cls)
    for method in methods:
        if not callable(getattr(cls, method, None)):
            raise InputError(f"{name} has no {method}(). Give it {', '.join(methods)}.")
    parameters = list(inspect.signature(cls).parameters.values())
    if len(parameters) < len(given):
        raise InputError(f"{name} cannot be built. Give it __init__(self, {', '.join(given)}).")
    fields: dict[str, Any] = {
        parameter.name: _field(parameter)
        for parameter in parameters[len(given) :]
        if parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
    }

    def build(*args: Any, settings: Settings, **unused: Any) -> Any:
        thing = cls(*args, **settings.model_dump(exclude_unset=True))
        check_state(thing, required=False)
        return thing

    return Recipe(create_model(cls.__name__, __base__=Settings, **fields), build)


def check_state(thing: object, required: bool) -> None:
    """Refuse a plain object whose state could not be saved."""
    if isinstance(thing, tuple):  # A part's arrays are its fields.
        return
    state = getattr(thing, "state", None if required else {})
    if not isinstance(state, dict) or not all(
        isinstance(key, str) and isinstance(array, np.ndarray) and array.dtype.kind in "biuf"
        for key, array in state.items()
    ):
        raise InputError(
            f"what {name_of(type(thing))} learns could not be saved. Keep it in self.state, a dict "
            "of numpy arrays of numbers by name; with nothing to keep, set self.state = {}."
        )


def _field(parameter: inspect.Parameter) -> tuple[Any, Any]:
    """Return a setting's type and default. A default that TOML cannot hold is left to the class."""
    plain = {kind.__name__: kind for kind in (bool, int, float, str)}
    kind = plain.get(getattr(parameter.annotation, "__name__", parameter.annotation), Any)
    default = parameter.default
    if default is parameter.empty:
        return kind, ...
    if isinstance(default, float):
        return (float, default) if math.isfinite(default) else (Any, None)
    return (kind, default) if type(default) is kind else (Any, None)
