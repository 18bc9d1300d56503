"""What `check` and `teleop` must know of a rig."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from trundle.launch.commands.workshop.examination import Examination
from trundle.launch.commands.workshop.findings import Finding
from trundle.launch.rigs import part_of
from trundle.launch.rigs.rig import Rig


class Checks(NamedTuple):
    keys: Mapping[str, int]  # The action of each key in teleop.
    most_round_trip_s: float
    sensors: Callable[[Examination], Iterator[Finding]]  # Moves nothing.
    preparation: Callable[[Examination], str]  # What the operator must see to before `motors`.
    motors: Callable[[Examination], Iterator[Finding]]
    prepared: Mapping[str, Any] = {}  # The settings that do the same for an emulator's world.


def checks_for(rig: Rig) -> Checks:
    checks: Checks = part_of(rig, "checks", "has no checks and no keys to drive it by")
    return checks
