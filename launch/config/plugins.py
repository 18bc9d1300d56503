"""Users' own controllers, tasks and behaviours, named as module:Class."""

import inspect
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import create_model

from trundle.controllers.contract import Recipe
from trundle.robot.errors import InputError, unknown
from trundle.robot.settings import Settings


def name_of(cls: type) -> str:
    return f"{cls.__module__}:{cls.__qualname__}"


def find_class(name: str, beside: Path) -> type:
    """Import a class from beside the launch file, the working folder or the installed packages."""
    module_name, _, class_name = name.partition(":")
    if not all(piece.isidentifier() for piece in [*module_name.split("."), class_name]):
        raise InputError(f"'{name}' is not module:Class. For Mine in mine.py, write mine:Mine.")
    folders = [str(beside.resolve()), str(Path.cwd())]
    sys.path[:0] = folders
    try:
        module = import_module(module_name)
    except (ImportError, SyntaxError) as error:
        raise InputError(
            f"cannot import {name}: {error}. Put a working {module_name}.py beside the launch file "
            "or in the working folder."
        ) from None
    finally:
        for folder in folders:
            sys.path.remove(folder)
    classes = dict(inspect.getmembers(module, inspect.isclass))
    if class_name not in classes:
        raise InputError(f"{module_name} has an {unknown('class', class_name, classes)}")
    return classes[class_name]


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
        parameter.name: (Any, ... if parameter.default is parameter.empty else None)
        for parameter in parameters[len(given) :]
        if parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
    }

    def build(*args: Any, settings: Settings, **unused: Any) -> Any:
        thing = cls(*args, **settings.model_dump(exclude_unset=True))
        _check_state(name, getattr(thing, "state", {}))
        return thing

    return Recipe(create_model(cls.__name__, __base__=Settings, **fields), build)


def _check_state(name: str, state: object) -> None:
    if not isinstance(state, dict) or not all(
        isinstance(key, str) and isinstance(array, np.ndarray) and array.dtype.kind in "biuf"
        for key, array in state.items()
    ):
        raise InputError(
            f"{name}.state could not be saved. Make it a dict of numpy arrays of numbers, by name."
        )
