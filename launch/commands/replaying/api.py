"""Replay and export. The command line is a thin layer over these."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from trundle.launch.commands.replaying import jobs
from trundle.launch.commands.replaying.csv_export import write_tables
from trundle.launch.commands.replaying.finding import logs_in
from trundle.launch.commands.replaying.outcome import Difference, Replay
from trundle.launch.commands.replaying.playback import EndOfTape
from trundle.launch.commands.replaying.settings import Changes, is_the_runs_own
from trundle.launch.commands.replaying.tape import Differs
from trundle.launch.commands.reporting import reporting
from trundle.launch.config.arguments import as_path, as_policy, check_counts
from trundle.launch.running.operator import Operator
from trundle.launch.running.perform import perform
from trundle.launch.storage.log_reader import read_log, was_closed
from trundle.launch.storage.policy import Policy
from trundle.robot import InputError


def replay(
    run: str | Path,
    *,
    learn: bool = False,
    controller: str | type | None = None,
    policy: Policy | str | Path | None = None,
    settings: Mapping[str, Any] | None = None,
    seed: int | None = None,
    trust: bool = False,
    out: str | Path | None = "runs",
    operator: Operator | None = None,
) -> Replay:
    """Feed a run's logs to its controller, and stop at the first `difference` from what it did.

    With `learn`, or another controller than the run's, train that one on the logged steps instead,
    from nothing or from `policy`, and save it in a new run folder. The classes that the run's
    launch file names are imported only with `trust`.
    """
    check_counts(seed=(seed, 0))
    logs = logs_in(run)
    if not any(topic == "step" for topic, _ in read_log(logs[0])):
        raise InputError(f"{logs[0]} holds no decision. Give a run that took at least one step.")
    changes = Changes(controller, settings or {}, as_policy(policy), seed, trust)
    if learn or (controller and not is_the_runs_own(controller, logs[0])):
        return _learn(logs[0], changes, as_path(out), operator or Operator())
    steps: dict[Path, int] = {}
    for log in logs:
        steps[log], difference = _repeat(log, changes)
        if difference:
            break
        changes = changes._replace(policy=None)  # Scoring begins from what training saved.
    return Replay(steps, not all(map(was_closed, steps)), difference)


def export(run: str | Path, out: str | Path | None = None) -> list[Path]:
    """Write a log as CSV: one file of its decisions, and one of all else. Return their paths.

    `out` is the first file, or a folder for both. By default they go beside the log.
    """
    log = logs_in(run)[0]
    target = as_path(out) or log.parent
    if os.path.isdir(target) or not target.suffix:
        target /= f"{log.stem}.csv"
    return write_tables(log, target)


def _repeat(log: Path, changes: Changes) -> tuple[int, Difference | None]:
    job, playback = jobs.repeating(log, changes)
    try:
        with suppress(EndOfTape):
            perform(job, lambda result: None)
        playback.check_used_up()
    except Differs as differs:
        return playback.steps, differs.difference
    return playback.steps, None


def _learn(log: Path, changes: Changes, out: Path | None, operator: Operator) -> Replay:
    job, playback = jobs.learning_from(log, changes, out, operator.say)
    with reporting(operator) as results, suppress(EndOfTape):
        perform(job, results.append)
    return Replay({log: playback.steps}, not was_closed(log), trained=results[-1])
