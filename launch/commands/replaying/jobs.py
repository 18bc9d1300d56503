"""Makes jobs that run on a step log in place of a robot."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, NonNegativeInt, ValidationError

from trundle.launch.commands.replaying.playback import Comparer, LoggedOperator, LoggedRobot
from trundle.launch.commands.replaying.tape import Tape
from trundle.launch.config.config import Config, configure
from trundle.launch.config.launch import Launch
from trundle.launch.loop.tally import Goal
from trundle.launch.running.guard.terms import Terms
from trundle.launch.running.job import Job, Recording
from trundle.launch.storage import run_folder
from trundle.launch.storage.checkpoint import read_checkpoint
from trundle.launch.storage.log_reader import read_header
from trundle.launch.storage.policy import Policy, load_policy
from trundle.launch.storage.timing import Timing
from trundle.launch.wiring.backends import Connection
from trundle.robot import InputError, SimulatedClock


class Changes(NamedTuple):
    """What the user wants otherwise than the run had it."""

    controller: str | type | None
    settings: Mapping[str, Any]
    policy: Policy | None
    seed: int | None


class Header(BaseModel):
    """What `Job.header` and the recorder wrote, as far as an exact replay needs it."""

    seed: NonNegativeInt
    learning: bool
    goal: Goal
    start: Literal["policy", "checkpoint"] | None
    by_hand: bool
    timing: Timing
    guard: Terms | None = None


def repeating(log: Path, changes: Changes) -> tuple[Job, Tape]:
    """Return the job that wrote a log, from the very state that it began in."""
    header = _header(log)
    policy, checkpoint = changes.policy, None
    if header.start == "checkpoint":
        if policy:
            raise InputError(f"{log} is of a resumed run, which no policy began. Drop --policy.")
        checkpoint = read_checkpoint(_beside(log, run_folder.START_CHECKPOINT))
    elif header.start == "policy" and not policy:
        scoring = log.name == run_folder.SCORING_STEPS
        policy = load_policy(
            _beside(log, run_folder.POLICY if scoring else run_folder.START_POLICY)
        )
    config = replace(_config(log, changes, policy), timing=header.timing)
    job, tape = _on_tape(log, config, True, lambda message: None)
    return replace(
        job,
        seed=header.seed if changes.seed is None else changes.seed,
        learning=header.learning,
        goal=header.goal,
        policy=policy,
        checkpoint=checkpoint,
        guard=header.guard,
    ), tape


def learning_from(
    log: Path, changes: Changes, out: Path | None, say: Callable[[str], None]
) -> tuple[Job, Tape]:
    """Return a job that learns from the actions that the run applied, whatever it would choose."""
    job, tape = _on_tape(log, _config(log, changes, changes.policy), False, say)
    return replace(job, seed=changes.seed or 0, policy=changes.policy, out=out), tape


def _on_tape(
    log: Path, config: Config, exact: bool, say: Callable[[str], None]
) -> tuple[Job, Tape]:
    tape = Tape(log, config.rig)
    robot = LoggedRobot(tape, config.rig, exact)
    connection = Connection(robot, f"a replay of {log}", SimulatedClock())
    recording = Recording(connection, Comparer(tape, robot, config.rig, exact))
    return Job(config, 0, True, Goal(), LoggedOperator(tape, say), recording=recording), tape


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


def _config(log: Path, changes: Changes, policy: Policy | None) -> Config:
    """Read the run's own launch file. Users' classes are looked for beside the original."""
    saved, original = _beside(log, run_folder.LAUNCH), str(read_header(log).get("launch_file"))
    file = original if os.path.isfile(original) else saved
    launch = Launch(file, "mock", controller=changes.controller, settings=changes.settings)
    return configure(launch, policy, saved)


def _beside(log: Path, name: str) -> Path:
    if not os.path.isfile(log.with_name(name)):
        raise InputError(f"{log} cannot be replayed without its run's {name}. Put that beside it.")
    return log.with_name(name)
