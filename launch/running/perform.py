"""Takes a job from wiring to the last save, in the order that keeps motors and learning safe."""

import math
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from trundle.drivers.transport import find_again
from trundle.launch.config.launch import Launch
from trundle.launch.config.plugins import check_state
from trundle.launch.loop.loop import Loop, Unwatched
from trundle.launch.loop.runner import Runner, Runs
from trundle.launch.loop.tally import Goal, Tally, tally
from trundle.launch.running.arming.check import check_delay
from trundle.launch.running.guard.helper import BoxHelper
from trundle.launch.running.guard.runner import GuardedRunner
from trundle.launch.running.job import Job
from trundle.launch.running.journal import Journal
from trundle.launch.running.operator import Status
from trundle.launch.running.recorder import Recorder
from trundle.launch.running.result import Result
from trundle.launch.running.session import Session
from trundle.launch.running.signals import Signals, guarded
from trundle.launch.storage import run_folder
from trundle.launch.view.runner import ViewedRunner
from trundle.launch.view.subject import Subject
from trundle.launch.wiring.agent import build_agent
from trundle.launch.wiring.backends import Connection, connect
from trundle.launch.wiring.streams import streams
from trundle.robot import InputError
from trundle.robot.errors import clean_up
from trundle.robot.kernel import compiles, native

if TYPE_CHECKING:
    from trundle.launch.running.guard.guard import Guard


def perform(job: Job, keep: Callable[[Result], None]) -> None:
    """Run a job. Once the robot has been armed, `keep` gets the result on every way out."""
    with guarded(motors=job.config.launch.on_hardware) as (signals, cleanup):
        _perform(_with_board_found(job), keep, signals, cleanup)


def _perform(
    job: Job, keep: Callable[[Result], None], signals: Signals, cleanup: ExitStack
) -> None:
    config, launch, operator = job.config, job.config.launch, job.operator
    if job.out:
        run_folder.check_writable(job.out)
    rngs, counts = streams(job.seed, job.learning), tally(len(job.columns()))
    task, controller, problem = agent = build_agent(config, rngs.controller)
    shown = launch.backend == "serial" or launch.realtime or job.by_hand
    watched = shown or launch.backend != "fast"
    fused = not watched and compiles((task, controller))
    if not fused:
        _rehearse(job)

    if job.recording:
        connection = job.recording.connection
    else:
        connection = connect(config, rngs, cleanup, learning=job.learning, trials_vary=True)
    robot = connection.robot
    examiner = config.rig.examiner(agent, counts.open_row)
    recorder = Recorder(job, agent, counts, rngs, connection, examiner)
    same_trial = recorder.restore()
    guard = recorder.guard
    if (guard or counts).reached(job.goal):
        raise InputError(
            f"that run came to its end at step {counts.steps():,}. Add --steps for more."
        )
    recorder.timing = check_delay(job, connection, controller)
    if launch.on_hardware and not operator.confirms(job.notice(connection.where, counts.steps())):
        raise InputError("that was not confirmed, so nothing has moved. Answer y, or add --yes.")

    log = recorder.open() or (job.recording.log if job.recording else None)
    journal = Journal(log, config.rig, connection, problem.behaviours, counts)
    world = connection.model if fused and connection.model else robot
    watcher = journal if watched else Unwatched()
    loop = Loop(
        world, task, controller, watcher, counts, job.learning, config.train.trial_steps, examiner
    )
    share_done = partial(_share_done, counts, job.goal, guard)
    build = partial(_runner, job, guard, journal, connection)
    subject = Subject(job, agent, connection, counts, guard, share_done)
    runner = ViewedRunner(job.view, subject, loop, build) if job.view else build(loop)
    session = Session(runner, counts, robot, journal, operator, signals)
    if not same_trial:
        runner.interrupt_trial()
    if not connection.model:  # A model has no motors, and is better stopped between slices.
        signals.halt = robot.halt
    if launch.on_hardware:
        robot.on_request = operator.say
    status = Status(
        title=f"{'training' if job.learning else 'scoring'} in {connection.where}",
        share_done=share_done,
        line=journal.line if shown else None,
        pause=robot.halt if launch.on_hardware else None,
    )
    run_time_s = config.limits.run_time_s if launch.on_hardware else math.inf

    with operator.watching(status):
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


def _runner(
    job: Job, guard: "Guard | None", journal: Journal, connection: Connection, loop: Loop
) -> Runs:
    if not guard:
        return Runner(loop)
    # A fast run is over at once, and its result tells all.
    say = job.operator.say if loop.watcher is journal else lambda message: None
    return GuardedRunner(guard, loop, journal, say, BoxHelper(job, connection, journal))


def _share_done(counts: Tally, goal: Goal, guard: "Guard | None") -> float:
    goal = guard.goal_of_run(goal) if guard else goal
    return min(1.0, max(counts.steps() / goal.steps, counts.trials() / goal.trials))


def _with_board_found(job: Job) -> Job:
    """Follow a resumed run's USB adapter, which may have come back under another name."""
    launch, identity = job.config.launch, job.checkpoint and job.checkpoint.about.get("usb")
    if not (identity and launch.on_hardware and launch.port):
        return job
    port = find_again(launch.port, identity)
    if port != launch.port:
        job.operator.say(f"{launch.port} has gone. Its adapter, {identity}, is now {port}.")
    return replace(job, config=replace(job.config, launch=replace(launch, port=port)))


def _rehearse(job: Job) -> None:
    """Take a spare agent through two steps, so that all is compiled and tried before arming."""
    config, rngs = job.config, streams(job.seed, job.learning)
    backend = "fast" if config.launch.backend == "fast" else "mock"
    task, controller, _ = build_agent(config, rngs.controller)
    counts = tally(len(config.rig.measures), rows=2)
    with ExitStack() as cleanup:
        spare = replace(config, launch=Launch(config.path, backend))
        robot = connect(spare, rngs, cleanup, learning=job.learning).robot
        robot.arm()
        loop = native(Loop(robot, task, controller, Unwatched(), counts, job.learning, 2))
        for steps in (1, 2):
            loop.run(Goal(steps))
    check_state(controller, required=job.learning)
