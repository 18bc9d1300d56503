"""Makes jobs that run on a step log in place of a robot."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, NonNegativeInt, ValidationError

from trundle.launch.commands.replaying.finding import beside
from trundle.launch.commands.replaying.playback import Playback
from trundle.launch.commands.replaying.settings import Changes, config_of
from trundle.launch.loop.tally import Goal
from trundle.launch.running.guard.terms import Terms
from trundle.launch.running.job import Job
from trundle.launch.storage import run_folder
from trundle.launch.storage.checkpoint import read_checkpoint
from trundle.launch.storage.log_reader import read_header
from trundle.launch.storage.policy import learned_by, load_policy
from trundle.launch.storage.timing import Timing
from trundle.launch.wiring.agent import build_agent
from trundle.launch.wiring.streams import streams
from trundle.robot import InputError


class Header(BaseModel):
    """What `Job.header` and the recorder wrote, as far as an exact replay needs it."""

    seed: NonNegativeInt
    learning: bool
    goal: Goal
    start: Literal["policy", "checkpoint"] | None
    by_hand: bool
    timing: Timing
    guard: Terms | None = None


def repeating(log: Path, changes: Changes) -> tuple[Job, Playback]:
    """Return the job that wrote a log, from the very state that it began in."""
    header = _header(log)
    policy, checkpoint = changes.policy, None
    if header.start == "checkpoint":
        if policy:
            raise InputError(f"{log} is of a resumed run, which no policy began. Drop --policy.")
        checkpoint = read_checkpoint(beside(log, run_folder.START_CHECKPOINT))
    elif header.start == "policy" and not policy:
        scoring = log.name == run_folder.SCORING_STEPS
        policy = load_policy(beside(log, run_folder.POLICY if scoring else run_folder.START_POLICY))
    config = replace(config_of(log, changes, policy), timing=header.timing)
    playback = Playback(log, config.rig, exact=True, say=lambda message: None)
    job = Job(
        config=config,
        seed=header.seed if changes.seed is None else changes.seed,
        learning=header.learning,
        goal=header.goal,
        operator=playback.operator,
        policy=policy,
        checkpoint=checkpoint,
        guard=header.guard,
        recording=playback.recording,
    )
    return job, playback


def learning_from(
    log: Path, changes: Changes, out: Path | None, say: Callable[[str], None]
) -> tuple[Job, Playback]:
    """Return a job that learns from the actions that the run applied, whatever it would choose."""
    header = read_header(log)
    if header.get("by_hand") and not (changes.controller or changes.policy):
        raise InputError(f"a person drove the run of {log}. Name a learner with --controller.")
    config = config_of(log, changes, changes.policy)
    name = config.controller.name
    if config.controller.maker.judges_own_trials:
        raise InputError(f"{name} judges only what it has tried itself. Choose another learner.")
    if not learned_by(build_agent(config, streams(0, learning=True).controller).controller):
        raise InputError(f"{name} learns nothing. Name a learner with --controller.")
    if "timing" in header:  # It learns for the delay that the logged robot had.
        timing = Timing(**header["timing"])._replace(in_flight=config.timing.in_flight)
        config = replace(config, timing=timing)
    playback = Playback(log, config.rig, exact=False, say=say)
    job = Job(
        config=config,
        seed=changes.seed or 0,
        learning=True,
        goal=Goal(),
        operator=playback.operator,
        out=out,
        policy=changes.policy,
        recording=playback.recording,
    )
    return job, playback


def _header(log: Path) -> Header:
    try:
        header = Header.model_validate(read_header(log))
    except ValidationError:
        raise InputError(
            f"{log} does not say what its run began with: train and run did not write it, or an "
            "older Trundle did. It can still be exported, or learned from with --learn."
        ) from None
    if header.by_hand:
        raise InputError(
            f"a person drove the run of {log}, so no controller can repeat it. "
            "To train one on its steps, add --controller NAME."
        )
    return header
