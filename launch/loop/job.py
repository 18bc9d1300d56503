"""One stretch of training or scoring: wire it, confirm it, run it, and save it whatever happens."""

import math
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from trundle.launch.config.config import Config
from trundle.launch.loop.journal import Journal
from trundle.launch.loop.loop import Loop, Unwatched
from trundle.launch.loop.operator import Operator, Status
from trundle.launch.loop.session import Session
from trundle.launch.loop.signals import Signals
from trundle.launch.loop.tally import columns, tally
from trundle.launch.reports.result import Result, outcomes_of
from trundle.launch.storage import run_folder
from trundle.launch.storage.checkpoint import Checkpoint, capture
from trundle.launch.storage.policy import Policy, learned_by
from trundle.launch.storage.step_log import StepLog
from trundle.launch.wiring.agent import build_agent
from trundle.launch.wiring.backends import connect
from trundle.launch.wiring.streams import streams
from trundle.robot import InputError, SimulatedClock
from trundle.robot.errors import clean_up
from trundle.robot.kernel import compiles, native
from trundle.sim.fast import FastRobot

CHECKPOINT_PERIOD_S = 10.0
UNLIMITED = 2**62


@dataclass(frozen=True)
class Job:
    config: Config
    seed: int
    learning: bool
    operator: Operator
    out: Path | None  # Where to make a run folder.
    steps: int = UNLIMITED
    trials: int = UNLIMITED
    policy: Policy | None = None
    checkpoint: Checkpoint | None = None
    log_path: Path | None = None  # For a step log in a folder that is not the job's own.


def perform(job: Job, keep: Callable[[Result], None]) -> None:
    """Run a job. Once the robot has been armed, `keep` gets the result on every way out."""
    if job.out:
        run_folder.check_writable(job.out)
    with Signals(motors=job.config.launch.on_hardware) as signals, ExitStack() as cleanup:
        try:
            _Performance(job, signals, cleanup).run(keep)
        finally:
            signals.shield()


class _Performance:
    def __init__(self, job: Job, signals: Signals, cleanup: ExitStack) -> None:
        self._job, self._signals, self._cleanup = job, signals, cleanup
        self._config = config = job.config
        self._streams = streams(job.seed, job.learning)
        self._agent = build_agent(config, self._streams.controller)
        self._tally = tally(len(config.rig.measures))
        if job.policy:
            job.policy.teach(self._agent.controller)
        self._fused = config.launch.backend == "fast" and not config.launch.realtime
        self._fused &= compiles(self._agent[:2])
        if not self._fused:
            _rehearse(job)
        self._connection = connect(config, self._streams, cleanup)
        self._robot = self._connection.robot
        self._model = self._robot.model if isinstance(self._robot, FastRobot) else None
        self._folder: Path | None = None
        self._saver = cleanup.enter_context(ThreadPoolExecutor(1, "checkpoints"))
        self._saving: Future[None] | None = None
        self._saved_s = time.monotonic()

    def run(self, keep: Callable[[Result], None]) -> None:
        job, launch, robot = self._job, self._config.launch, self._robot
        same_world = self._restore(job.checkpoint) if job.checkpoint else True
        if launch.on_hardware and not job.operator.confirms(self._notice()):
            raise InputError(
                "nothing has moved, because that was not confirmed. Answer y, or add --yes."
            )
        if job.out:
            self._folder = run_folder.create(
                job.out, self._config.path.stem, self._config.as_table()
            )
        journal = self._open_journal()
        session = Session(self._loop(journal), robot, journal, job.operator, self._signals)
        if not same_world:
            session.interrupt_trial()
        if self._model is None:  # A model has no motors, and is better stopped between slices.
            self._signals.halt = robot.halt
        run_time_s = self._config.limits.run_time_s if launch.on_hardware else math.inf
        self._cleanup.enter_context(job.operator.watching(self._status(journal)))
        error: BaseException | None = None
        try:
            session.run(job.steps, job.trials, run_time_s, self._checkpoint_if_due)
        except BaseException as raised:
            error = raised
            raise
        finally:
            self._signals.shield()
            clean_up(
                robot.disarm,
                lambda: journal.event("stop", repr(error) if error else "done"),
                self._saver.shutdown,
                self._checkpoint_now,
                session.interrupt_trial,  # After the checkpoint, which resumes inside the trial.
                lambda: keep(self._save()),
                journal.close,
                after=error,
            )

    def _loop(self, journal: Journal) -> Loop:
        task, controller, _ = self._agent
        world, watcher = (self._model, Unwatched()) if self._fused else (self._robot, journal)
        assert world is not None
        trial_steps = self._config.train.trial_steps
        return Loop(world, task, controller, watcher, self._tally, self._job.learning, trial_steps)

    def _open_journal(self) -> Journal:
        path = self._folder / "steps.mcap" if self._folder else self._job.log_path
        log = StepLog(path, self._job.operator.say) if path and self._model is None else None
        behaviours = self._agent.problem.behaviours
        return Journal(log, self._config.rig, self._connection, behaviours, self._tally)

    def _status(self, journal: Journal) -> Status:
        job, launch, counts = self._job, self._config.launch, self._tally
        return Status(
            title=f"{'training' if job.learning else 'scoring'} in {self._connection.where}",
            share_done=lambda: max(counts.steps() / job.steps, counts.trials() / job.trials),
            line=journal.line if launch.backend == "serial" or launch.realtime else None,
            pause=self._robot.halt if launch.on_hardware else None,
        )

    def _notice(self) -> str:
        job, config = self._job, self._config
        assert config.serial
        decision_s = config.rig.decision_s() + config.serial.maker.delay_s
        steps = min(job.steps - self._tally.steps(), job.trials * config.train.trial_steps)
        ending = ""
        if steps * decision_s > config.limits.run_time_s:
            ending = (
                f", but the run time ends it after {config.limits.run_time_s / decision_s:,.0f}"
            )
        return (
            f"The {self._connection.where} is about to move. Clear its way.\n"
            f"Limits: {config.limits.describe()}.\n"
            f"{steps:,} decisions take about {steps * decision_s / 60:,.1f} min{ending}.\n"
            "Enter pauses it, with the motors off. Ctrl-C stops and saves."
        )

    def _owners(self) -> dict[str, object]:
        owners = {"task": self._agent.task, "controller": self._agent.controller}
        return owners | {"tally": self._tally} | ({"world": self._model} if self._model else {})

    def _restore(self, checkpoint: Checkpoint) -> bool:
        """Return whether the world, too, is as it was."""
        owners = self._owners()
        if not checkpoint.holds("world"):
            owners.pop("world", None)
        checkpoint.restore(owners, self._streams._asdict())
        return "world" in owners

    def _capture(self) -> Checkpoint:
        config = self._config
        return capture(
            self._owners(),
            self._streams._asdict(),
            launch=config.path.stem,
            seed=self._job.seed,
            steps=self._tally.steps(),
            controller=config.controller.name,
            meaning=config.meaning(),
        )

    def _checkpoint_now(self) -> None:
        if self._folder and self._job.learning:
            self._capture().save(self._folder)

    def _checkpoint_if_due(self) -> None:
        """Copy the state here, and write it on another thread, so a slow disk delays no step."""
        due = time.monotonic() - self._saved_s >= CHECKPOINT_PERIOD_S
        if (
            due
            and self._folder
            and self._job.learning
            and (not self._saving or self._saving.done())
        ):
            self._saved_s = time.monotonic()
            self._saving = self._saver.submit(self._write, self._capture(), self._policy())

    def _write(self, checkpoint: Checkpoint, policy: Policy) -> None:
        assert self._folder
        try:
            checkpoint.save(self._folder)
            policy.save(self._folder / run_folder.POLICY)
        except InputError as error:
            self._job.operator.say(f"{error} Training goes on, and will try again.")

    def _policy(self) -> Policy:
        name, _, settings = self._config.controller
        arrays = {key: array.copy() for key, array in learned_by(self._agent.controller).items()}
        return Policy(name, settings.as_table(), self._config.meaning(), arrays)

    def _save(self) -> Result:
        job, config, folder = self._job, self._config, self._folder
        history, learned = columns(self._tally, config.rig.measures), self._policy()
        policy_path = folder / run_folder.POLICY if folder and job.learning else None
        if policy_path:
            learned.save(policy_path)
        if folder:
            run_folder.write_trials(folder, history)
        return Result(
            seed=job.seed,
            controller=config.controller.name,
            where=self._connection.where,
            steps=self._tally.steps(),
            trials=self._tally.trials(),
            outcomes={} if job.learning else outcomes_of(config.rig.outcomes, history),
            from_odometry=config.launch.on_hardware,
            solved_at_trial=None,
            health=self._robot.health(),
            policy=policy_path,
            run_dir=folder,
            history=history,
            learned=learned,
        )


def _rehearse(job: Job) -> None:
    """Take a spare agent through a trial on the mock: all is compiled and tried before arming."""
    config = job.config
    task, controller, _ = build_agent(config, streams(job.seed, job.learning).controller)
    counts = tally(len(config.rig.measures), rows=2)
    robot: Any
    with config.rig.mock(config.mock, SimulatedClock()) as robot:
        robot.arm()
        native(Loop(robot, task, controller, Unwatched(), counts, job.learning, 2)).run(2, 1)
