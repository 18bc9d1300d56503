"""What the commands must know of each rig."""

from collections.abc import Callable, Iterator, Mapping
from pkgutil import resolve_name
from typing import Any, NamedTuple

from trundle.launch.commands.workshop.findings import Examination, Finding
from trundle.launch.rigs import rigs_with
from trundle.launch.rigs.rig import Rig
from trundle.robot.errors import InputError


class Kit(NamedTuple):
    keys: Mapping[str, int]  # The action of each key in teleop.
    most_round_trip_s: float
    sensors: Callable[[Examination], Iterator[Finding]]  # Moves nothing.
    preparation: Callable[[Examination], str]  # What the operator must see to before `motors`.
    motors: Callable[[Examination], Iterator[Finding]]
    prepared: Mapping[str, Any] = {}  # The settings that do the same for an emulator's world.


def kit_for(rig: Rig) -> Kit:
    if not rig.checks:
        raise InputError(
            f"{rig.name} has no checks and no keys to drive it by. "
            f"Give a launch file for one of: {', '.join(rigs_with('checks'))}."
        )
    kit: Kit = resolve_name(rig.checks)
    return kit
