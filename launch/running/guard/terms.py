"""Whether a training run is guarded, and on what terms."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from trundle.launch.config.config import Config
from trundle.launch.rigs.rig import RobotRig
from trundle.launch.storage.checkpoint import Checkpoint
from trundle.launch.storage.policy import Policy
from trundle.robot import InputError

FIRST_STRETCH = 800  # Decisions of learning before the first check, if the rig needs so many.
FROZEN = ("deployed", "candidate", "best")  # Columns of a guarded run's trials: 1 for who drove.


class Terms(NamedTuple):
    checks_on_top: bool  # Of the launch file's counts, with a closing check. Never of --steps.
    unreset_room: bool
    place: str  # A digest of the robot and its world. What was verified in one is not in another.
    first_stretch: int = FIRST_STRETCH  # The first logs were written without these three.
    trial_steps: int | None = None
    task: dict[str, Any] | None = None  # Its settings, which decide what a trial's merit is.

    def holds_evidence_of(self, saved: Mapping[str, Any]) -> bool:
        """Say whether trials under the terms in a checkpoint can be compared with those here."""
        same_trials = saved.get("trial_steps", self.trial_steps) == self.trial_steps
        same_task = saved.get("task", self.task) == self.task
        same_place: bool = saved["place"] == self.place
        return same_trials and same_task and same_place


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
    launch, rig = config.launch, config.rig
    place = [launch.backend, launch.on_hardware, rig.body.as_table(), rig.world.as_table()]
    # Only the reward of the rig's own task is known to show what is left to gain.
    unreset_room = config.task.built_in and rig.runs_down(launch.on_hardware)
    return Terms(
        checks_on_top=not exact_steps and (not earlier or earlier["checks_on_top"]),
        unreset_room=unreset_room,
        place=hashlib.sha256(json.dumps(place).encode()).hexdigest(),
        first_stretch=min(FIRST_STRETCH, rig.training.get("steps") or FIRST_STRETCH),
        trial_steps=config.train.trial_steps,
        task=config.task.settings.as_table(),
    )
