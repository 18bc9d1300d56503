"""Writes a job's run folder: as it begins, every few seconds, and as it ends."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from trundle.launch.running.job import Job
from trundle.launch.running.journal import Log
from trundle.launch.running.result import Result
from trundle.launch.running.stage import Stage
from trundle.launch.running.state import checkpoint_of, result_of
from trundle.launch.storage import run_folder
from trundle.launch.storage.checkpoint import Checkpoint
from trundle.launch.storage.files import write_atomically
from trundle.launch.storage.step_log import StepLog
from trundle.robot import InputError

FIRST_CHECKPOINT_S, CHECKPOINT_PERIOD_S = 1.0, 10.0


class Recorder:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._job = stage, stage.job
        self._folder: Path | None = None
        self._writer = ThreadPoolExecutor(1, "checkpoints")
        self._writing: Future[None] | None = None
        self._due_s = time.monotonic() + min(FIRST_CHECKPOINT_S, CHECKPOINT_PERIOD_S)

    def open(self) -> Log | None:
        """Make the run folder and, unless a fast model runs unattended, the step log."""
        job, connection, log_path = self._job, self._stage.connection, self._job.log_path
        if job.out:
            self._folder = _begin_folder(job, job.out)
            log_path = self._folder / run_folder.STEPS
        if job.recording:
            return job.recording.log
        if not log_path or (connection.model and not job.by_hand):
            return None
        header = job.header() | {"where": connection.where, "timing": self._stage.timing._asdict()}
        return StepLog(log_path, job.operator.say, job.config.rig, header)

    def save_if_due(self) -> None:
        """Copy the state here, and write it on another thread, so a slow disk delays no step."""
        idle = self._writing is None or self._writing.done()
        if self._folder and idle and time.monotonic() >= self._due_s:
            self._due_s = time.monotonic() + CHECKPOINT_PERIOD_S
            checkpoint = checkpoint_of(self._stage) if self._job.learning else None
            result = result_of(self._stage, self._folder)
            self._writing = self._writer.submit(
                self._write_or_warn, self._folder, checkpoint, result
            )

    def checkpoint(self) -> None:
        """Write the last checkpoint."""
        self._writer.shutdown()
        if self._folder and self._job.learning:
            checkpoint_of(self._stage).save(self._folder)

    def finish(self) -> Result:
        """Write the policy and the trials."""
        result = result_of(self._stage, self._folder)
        _write_policy_and_trials(result)
        if self._stage.connection.model:
            return replace(result, exact=self._job.config.rig.exact_scores())
        return result

    def _write_or_warn(self, folder: Path, checkpoint: Checkpoint | None, result: Result) -> None:
        """Write all that a killed run needs, to be resumed and to be reported on."""
        try:
            if checkpoint:
                checkpoint.save(folder)
            _write_policy_and_trials(result)
            run_folder.write_result(folder, result.summary() | {"unfinished": True})
        except InputError as error:
            self._job.operator.say(f"{error} The run goes on, and will try again.")


def _begin_folder(job: Job, out: Path) -> Path:
    """Make the folder, with copies of what the run begins from."""
    folder = run_folder.create(out, job.config.path.stem, job.config.as_table())
    if job.policy:
        job.policy.save(folder / run_folder.START_POLICY)
    if job.checkpoint:
        write_atomically(folder / run_folder.START_CHECKPOINT, job.checkpoint.packed())
    return folder


def _write_policy_and_trials(result: Result) -> None:
    if result.policy:
        result.learned.save(result.policy)
    if result.run_dir:
        run_folder.write_trials(result.run_dir, result.history)
