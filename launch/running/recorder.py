"""Moves a job's state to and from its run folder."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from trundle.controllers.contract import Agent
from trundle.drivers.transport import usb_identity
from trundle.launch.loop.tally import Tally, columns
from trundle.launch.rigs.examiner import Examiner
from trundle.launch.running.guard.account import Account
from trundle.launch.running.job import Job
from trundle.launch.running.result import Result, outcomes_of
from trundle.launch.storage import run_folder
from trundle.launch.storage.checkpoint import Checkpoint, capture
from trundle.launch.storage.files import write_atomically
from trundle.launch.storage.policy import Policy, learned_by
from trundle.launch.storage.step_log import StepLog
from trundle.launch.wiring.backends import Connection
from trundle.launch.wiring.streams import Streams
from trundle.robot import InputError
from trundle.robot.kernel import compiles

if TYPE_CHECKING:
    from trundle.launch.running.guard.guard import Guard

FIRST_CHECKPOINT_S, CHECKPOINT_PERIOD_S = 1.0, 10.0


class Recorder:
    def __init__(
        self,
        job: Job,
        agent: Agent,
        tally: Tally,
        streams: Streams,
        connection: Connection,
        examiner: Examiner,
    ) -> None:
        self.timing = job.config.timing  # On a serial link, the check before arming measures it.
        self.guard: Guard | None = None
        self._job = job
        self._agent = agent
        self._tally = tally
        self._connection = connection
        self._generators = streams._asdict()
        self._owners = {
            "task": agent.task,
            "controller": agent.controller,
            "tally": tally,
            "examiner": examiner,
        }
        self._world = {"world": connection.model} if connection.model else {}
        launch = job.config.launch
        self._usb = usb_identity(str(launch.port)) if launch.on_hardware else None
        self._folder: Path | None = None
        self._writer = ThreadPoolExecutor(1, "checkpoints")
        self._writing: Future[None] | None = None
        self._captured_s, self._period_s = time.monotonic(), FIRST_CHECKPOINT_S

    def restore(self) -> bool:
        """Load the job's policy or checkpoint. Return whether a trial under way can go on."""
        policy, checkpoint = self._job.policy, self._job.checkpoint
        if policy:
            policy.teach(self._agent.controller)
        elif not self._job.learning and learned_by(self._agent.controller):
            self._job.operator.say("There is no --policy, so this learner knows nothing yet.")
        same_trial = True
        if checkpoint:
            world = self._world if checkpoint.about["model"] == self._model_settings() else {}
            checkpoint.restore(self._owners | world, self._generators)
            same_trial = bool(world)
        self.guard = self._restored_guard()
        return same_trial

    def open(self) -> StepLog | None:
        """Make the run folder and, unless a fast model runs unattended, the step log."""
        job, config, log_path = self._job, self._job.config, self._job.log_path
        if job.out:
            self._folder = folder = run_folder.create(job.out, config.path.stem, config.as_table())
            log_path = folder / run_folder.STEPS
            if job.policy:
                job.policy.save(folder / run_folder.START_POLICY)
            if job.checkpoint:
                write_atomically(folder / run_folder.START_CHECKPOINT, job.checkpoint.packed())
        if not log_path or job.recording or (self._world and not job.by_hand):
            return None
        header = job.header() | {"where": self._connection.where, "timing": self.timing._asdict()}
        return StepLog(log_path, job.operator.say, config.rig, header)

    def save_if_due(self) -> None:
        """Copy the state here, and write it on another thread, so a slow disk delays no step."""
        due = time.monotonic() - self._captured_s >= min(self._period_s, CHECKPOINT_PERIOD_S)
        idle = self._writing is None or self._writing.done()
        if due and idle and self._folder:
            self._captured_s, self._period_s = time.monotonic(), CHECKPOINT_PERIOD_S
            state = self._capture() if self._job.learning else None, self._result()
            self._writing = self._writer.submit(self._write_or_warn, self._folder, *state)

    def checkpoint(self) -> None:
        """Write the last checkpoint."""
        self._writer.shutdown()
        if self._folder and self._job.learning:
            self._capture().save(self._folder)

    def finish(self) -> Result:
        """Write the policy and the trials."""
        result = self._result()
        _write_policy_and_trials(result)
        exact = self._job.config.rig.exact_scores() if self._world else {}
        return replace(result, exact=exact)

    def _restored_guard(self) -> "Guard | None":
        job = self._job
        if not job.guard:
            return None
        from trundle.launch.running.guard.guard import Guard  # scipy is slow to import.

        timing = job.policy.timing if job.policy else job.config.timing
        guard = Guard(job.config, job.seed, job.guard, self._agent.controller, self._tally, timing)
        if job.checkpoint:
            guard.restore(job.checkpoint)
        return guard

    def _result(self) -> Result:
        job, config, folder = self._job, self._job.config, self._folder
        history = columns(self._tally, job.columns())
        learned, account = self._policy()
        return Result(
            seed=job.seed,
            controller=config.controller.name,
            where=self._connection.where,
            steps=self._tally.steps(),
            trials=self._tally.trials(),
            outcomes={}
            if job.learning
            else outcomes_of(config.rig.outcomes, history, self._tally.cut_short()),
            from_odometry=config.launch.on_hardware,
            solved_at_trial=(self._tally.first_held() or None)
            if config.rig.solvable and job.learning
            else None,
            exact={},
            health=self._connection.robot.health(),
            policy=folder / run_folder.POLICY if folder and job.learning else None,
            run_dir=folder,
            history=history,
            learned=learned,
            guard=account,
        )

    def _capture(self) -> Checkpoint:
        self._check_not_diverged()
        config, guard = self._job.config, self.guard
        return capture(
            self._owners | self._world | (guard.owners if guard else {}),
            self._generators | (guard.generators if guard else {}),
            guard=guard and guard.about(),
            columns=self._job.columns(),
            launch=config.path.stem,
            seed=self._job.seed,
            steps=self._tally.steps(),
            controller=config.controller.name,
            meaning=config.meaning(),
            backend=config.launch.backend,
            model=self._model_settings(),
            usb=self._usb,
            timing=self.timing._asdict(),
        )

    def _model_settings(self) -> list[dict[str, Any]] | None:
        """Return what the fast model was built from. Its saved state fits no other."""
        rig = self._job.config.rig
        return [rig.body.as_table(), rig.world.as_table()] if self._world else None

    def _check_not_diverged(self) -> None:
        """Keep a built-in learner's NaN from replacing the last good files, as a guard does."""
        controller = self._agent.controller
        if (
            not self.guard
            and compiles(controller)
            and any(not np.isfinite(a).all() for a in learned_by(controller).values())
        ):
            raise InputError(
                f"learning had diverged by step {self._tally.steps():,}, so it was not saved. "
                "Check the sensors, or lower controller.alpha or controller.gamma."
            )

    def _policy(self) -> tuple[Policy, Account | None]:
        """Return the policy to save, and the guard's account of why it is that one."""
        self._check_not_diverged()
        config, timing = self._job.config, self.timing
        arrays, account = learned_by(self._agent.controller), None
        if self.guard:
            arrays, account = self.guard.standing()
            timing = timing if account.saved == "learned" else self.guard.deployed_timing
        name, _, settings = config.controller
        copies = {key: array.copy() for key, array in arrays.items()}
        return Policy(name, settings.as_table(), config.meaning(), copies, timing=timing), account

    def _write_or_warn(self, folder: Path, checkpoint: Checkpoint | None, result: Result) -> None:
        """Write all that a killed run needs, to be resumed and to be reported on."""
        try:
            if checkpoint:
                checkpoint.save(folder)
            _write_policy_and_trials(result)
            run_folder.write_result(folder, result.summary() | {"unfinished": True})
        except InputError as error:
            self._job.operator.say(f"{error} The run goes on, and will try again.")


def _write_policy_and_trials(result: Result) -> None:
    if result.policy:
        result.learned.save(result.policy)
    if result.run_dir:
        run_folder.write_trials(result.run_dir, result.history)
