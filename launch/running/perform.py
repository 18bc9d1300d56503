"""Takes a job from wiring to the last save, in the order that keeps motors and learning safe."""

import math
import sys
from collections.abc import Callable
from dataclasses import replace

from trundle.drivers.transport import find_again
from trundle.launch.loop.loop import Loop
from trundle.launch.loop.runner import Runner, Runs
from trundle.launch.running.arming.check import check_delay
from trundle.launch.running.arming.confirmation import confirm, notice_of
from trundle.launch.running.compiling import announcing_compilation
from trundle.launch.running.guard.helper import BoxHelper
from trundle.launch.running.guard.runner import GuardedRunner
from trundle.launch.running.job import Job
from trundle.launch.running.journal import Journal
from trundle.launch.running.operator import Status
from trundle.launch.running.recorder import Recorder
from trundle.launch.running.result import Result
from trundle.launch.running.session import Session
from trundle.launch.running.signals import Signals, guarded
from trundle.launch.running.stage import Stage, wire
from trundle.launch.running.state import restored, resumes_its_world
from trundle.launch.storage import run_folder
from trundle.robot import InputError
from trundle.robot.errors import clean_up


def perform(job: Job, keep: Callable[[Result], None]) -> None:
    """Run a job. Once the robot has been armed, `keep` gets the result on every way out."""
    with (
        guarded(motors=job.config.launch.on_hardware) as (signals, cleanup),
        announcing_compilation(job.operator.say),
    ):
        if job.out:
            run_folder.check_writable(job.out)
        stage = restored(wire(_with_adapter_found(job), cleanup))
        _run(_cleared_to_arm(stage), signals, keep)


def _with_adapter_found(job: Job) -> Job:
    """Follow a resumed run's USB adapter, which may have come back under another name."""
    launch = job.config.launch
    identity = job.checkpoint.about.get("usb") if job.checkpoint else None
    if not (identity and launch.on_hardware and launch.port):
        return job
    port = find_again(launch.port, identity)
    if port != launch.port:
        job.operator.say(f"{launch.port} has gone. Its adapter, {identity}, is now {port}.")
    return replace(job, config=replace(job.config, launch=replace(launch, port=port)))


def _cleared_to_arm(stage: Stage) -> Stage:
    """Make the last checks. Until they pass, nothing has moved and nothing is written."""
    job, steps = stage.job, stage.tally.steps()
    if (stage.guard or stage.tally).reached(job.goal):
        raise InputError(f"that run came to its end at step {steps:,}. Add --steps for more.")
    timing = check_delay(job, stage.connection, stage.agent.controller)
    if job.config.launch.on_hardware:
        confirm(job.operator, notice_of(job, stage.connection.where, steps))
    return replace(stage, timing=timing)


def _run(stage: Stage, signals: Signals, keep: Callable[[Result], None]) -> None:
    """Arm and run. Then disarm, save and close, each whatever the others did."""
    job, robot, recorder = stage.job, stage.connection.robot, Recorder(stage)
    behaviours = stage.agent.problem.behaviours
    journal = Journal(recorder.open(), job.config.rig, stage.connection, behaviours, stage.tally)
    runner = _runner(stage, journal)
    if job.checkpoint and not resumes_its_world(stage):
        runner.interrupt_trial()
    if not stage.connection.model:  # A model has no motors, and is better stopped between slices.
        signals.halt = robot.halt
    run_time_s = math.inf
    if job.config.launch.on_hardware:
        robot.on_request, run_time_s = job.operator.say, job.config.limits.run_time_s
    session = Session(runner, stage.tally, robot, journal, job.operator, signals)

    with job.operator.watching(_status(stage, journal)):
        error = None
        try:
            session.run(job.goal, run_time_s, recorder.save_if_due)
        except BaseException:
            error = sys.exception()
            raise
        finally:
            signals.shield()
            clean_up(
                robot.disarm,
                lambda: journal.event("stop", repr(error) if error else "done"),
                recorder.checkpoint,
                runner.interrupt_trial,  # After the checkpoint, which resumes inside the trial.
                lambda: keep(recorder.finish()),
                journal.close,
                after=error,
            )


def _runner(stage: Stage, journal: Journal) -> Runs:
    job = stage.job

    def build(loop: Loop) -> Runs:
        if not stage.guard:
            return Runner(loop)
        # A fast run is over at once, and its result tells all.
        say = job.operator.say if job.watched else lambda message: None
        helper = BoxHelper(job, stage.connection, journal)
        return GuardedRunner(stage.guard, loop, journal, say, helper)

    loop = stage.loop(journal)
    return job.view.runner(stage, loop, build) if job.view else build(loop)


def _status(stage: Stage, journal: Journal) -> Status:
    job, connection = stage.job, stage.connection
    return Status(
        title=f"{'training' if job.learning else 'scoring'} in {connection.where}",
        share_done=stage.share_done,
        line=journal.line if job.shown else None,
        pause=connection.robot.halt if job.config.launch.on_hardware else None,
    )
