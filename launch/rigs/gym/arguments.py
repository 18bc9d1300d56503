"""Finds someone else's environment, and makes its constructor's arguments a `[world]` section."""

import inspect
import math
from collections.abc import Collection
from difflib import get_close_matches
from typing import Annotated, Any

import gymnasium
from gymnasium.envs.registration import EnvSpec, get_env_id, load_env_creator
from pydantic import AfterValidator, create_model

from trundle.robot.errors import InputError
from trundle.robot.settings import Settings

# For an argument whose default is an integer. The environment may count with it, or may not.
Number = Annotated[int | float, AfterValidator(lambda n: int(n) if n == int(n) else n)]


def find_spec(name: str) -> EnvSpec:
    """Look an id up in any letter case. One without a version means the latest."""
    by_version = sorted(gymnasium.registry.values(), key=lambda spec: spec.version or 0)
    specs = {get_env_id(spec.namespace, spec.name, None).lower(): spec for spec in by_version}
    specs |= {spec.id.lower(): spec for spec in by_version}
    if name in gymnasium.registry:
        return gymnasium.registry[name]
    if name.lower() in specs:
        return specs[name.lower()]
    close = get_close_matches(name.lower(), specs, n=1)
    suggestion = f" Did you mean gym:{specs[close[0]].id}?" if close else ""
    raise InputError(
        f"Gymnasium has no environment '{name}'.{suggestion} If a module registers it, write "
        "gym:MODULE:ID."
    )


def arguments_of(spec: EnvSpec, given: Collection[str]) -> tuple[type[Settings], dict[str, str]]:
    """Return the section, and the constructor's own spelling of each of its keys."""
    if "max_episode_steps" in given:
        raise InputError("the time limit is not under [world]. Set train.trial_steps instead.")
    creator = spec.entry_point
    try:
        signature = inspect.signature(
            creator if callable(creator) else load_env_creator(str(creator))
        )
    except Exception as error:  # Other people's code, which may raise anything.
        raise InputError(f"cannot load {spec.id}: {error}") from None
    defaults: dict[str, Any] = {}
    for name, parameter in signature.parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:  # Only the environment knows what it takes.
            known = {key.lower() for key in (*defaults, *spec.kwargs)}
            defaults |= {key: None for key in given if key not in known}
        elif parameter.kind is not parameter.VAR_POSITIONAL:
            defaults[name] = parameter.default
    defaults |= spec.kwargs
    names = {name.lower(): name for name in defaults if not name.startswith("_")}
    fields: dict[str, Any] = {key: _field(defaults[name]) for key, name in names.items()}
    return create_model("Arguments", __base__=Settings, **fields), names


def _field(default: Any) -> tuple[Any, Any]:
    """Type a setting by its default, or `is_slippery=flase` would be true."""
    kinds: dict[type, Any] = {bool: bool, int: Number, float: float, str: str}
    if type(default) in kinds and (isinstance(default, str) or math.isfinite(default)):
        return kinds[type(default)], default
    return Any, None
