"""What the commands must know of each rig. Each module here is named for one, and has a `KIT`."""

from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from typing import Any, NamedTuple

from trundle.launch.workshop.findings import Examination, Finding


class Kit(NamedTuple):
    keys: Mapping[str, int]  # The action of each key in teleop.
    most_round_trip_s: float
    sensors: Callable[[Examination], Iterator[Finding]]  # Moves nothing.
    preparation: Callable[[Examination], str]  # What the operator must see to before `motors`.
    motors: Callable[[Examination], Iterator[Finding]]
    prepared: Mapping[str, Any] = {}  # The settings that do the same for an emulator's world.


def kit_for(rig: str) -> Kit:
    kit: Kit = import_module(f"{__name__}.{rig}").KIT
    return kit
