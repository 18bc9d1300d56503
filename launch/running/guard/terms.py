"""Whether a training run is guarded, and on what terms."""

import hashlib
import json
from dataclasses import replace
from typing import NamedTuple

from trundle.launch.config.config import Config
from trundle.launch.rigs.rig import RobotRig
from trundle.launch.storage.checkpoint import Checkpoint
from trundle.launch.storage.policy import Policy
from trundle.robot import InputError
from trundle.sim.pusher.room import Room

FIRST_STRETCH = 800  # Decisions of learning before the first check.
FROZEN = ("deployed", "candidate", "best")  # Columns of a guarded run's trials: 1 for who drove.


class Terms(NamedTuple):
    checks_on_top: bool  # Of the launch file's counts, with a closing check. Never of --steps.
    unreset_room: bool
    place: str  # A digest of the robot and its world. What was verified in one is not in another.


def terms_for(
    config: Config,
    wanted: bool | None,
    policy: Policy | None,
    checkpoint: Checkpoint | None,
    exact_steps: bool,
) -> Terms | None:
    """By default a robot is guarded if it starts from a policy, in simulation as on hardware."""
    earlier = checkpoint.about.get("guard") if checkpoint else None
    robot = isinstance(config.rig, RobotRig)
    if wanted and not robot:
        raise InputError(
            f"the guard compares what a robot measures, and {config.rig.name} is no robot. "
            "Drop --guard."
        )
    if wanted and checkpoint and not earlier:
        raise InputError("that run is not guarded. To guard its policy, give it to --from.")
    if wanted is None:
        wanted = bool(earlier or (robot and policy and policy.arrays))
    if not wanted:
        return None
    launch, world = config.launch, config.rig.world
    place = [launch.backend, launch.on_hardware, config.rig.body.as_table(), world.as_table()]
    return Terms(
        checks_on_top=not exact_steps and (not earlier or earlier["checks_on_top"]),
        # Only the built-in task's reward is known to count pushes.
        unreset_room=config.task.name == "pusher" and (launch.on_hardware or _is_unreset(world)),
        place=hashlib.sha256(json.dumps(place).encode()).hexdigest(),
    )


def with_fresh_starts(config: Config) -> Config:
    """Return the settings with a simulated room laid out afresh for each trial."""
    rig = config.rig
    if not _is_unreset(rig.world):
        return config
    room = rig.world.model_copy(update={"resets": "each-trial"})
    return replace(config, rig=type(rig)(rig.body, room))


def _is_unreset(world: object) -> bool:
    return isinstance(world, Room) and world.resets != "each-trial"
